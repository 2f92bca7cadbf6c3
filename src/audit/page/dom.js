// Building elements. A string only ever becomes a text node or an attribute's value.

/** @typedef {Node | string | false | null | undefined} Child */

/** Characters that would act on the text around them, or not be seen. */
const UNSEEN = /(?![\n\t\r])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string | undefined>} attributes Or only its classes.
 * @param {...(Child | Child[])} children
 */
export function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

/**
 * Replaces an element's children.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  /** @param {string} char */
  const spell = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  parent.replaceChildren();
  for (const child of children.flat()) {
    if (child) parent.append(typeof child === "string" ? child.replace(UNSEEN, spell) : child);
  }
  return parent;
}

/**
 * @param {string | Record<string, string | undefined>} attributes
 * @param {(event: MouseEvent) => void} act
 * @param {...(Child | Child[])} children
 */
export function button(attributes, act, ...children) {
  const element = el("button", attributes, ...children);
  element.addEventListener("click", act);
  return element;
}

/**
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
export function card(title, ...children) {
  return el("section", "card", el("h2", "", title), ...children);
}

/**
 * Names beside what they name. A row with nothing to say is left out.
 * @param {[string, Child | Child[]][]} rows
 */
export function facts(rows) {
  const said = rows.filter(([, content]) => [content].flat().some(Boolean));
  const cells = said.flatMap(([name, content]) => [el("dt", "", name), el("dd", "", content)]);
  return el("dl", "facts", cells);
}

/** @param {string | null | undefined} text */
export function code(text) {
  return text ? el("code", "", text) : null;
}

/** @param {string | null | undefined} text */
export function aside(text) {
  return text ? el("span", "aside", text) : null;
}
