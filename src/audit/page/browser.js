// A list to search and filter, beside the item that is chosen. The report and the diff are both this.

import { button, el, fill } from "./dom.js";
import { number, say } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Counts } from "./types.js" */

/** Rows drawn at a time, so that a long list opens as quickly as a short one. */
const ROWS = 60;

/**
 * @template Item
 * @typedef {object} Facet
 * @property {string} name Its label is the message `page.all.NAME`.
 * @property {(item: Item) => string[]} of
 * @property {(value: string) => string} [label]
 */

/**
 * @template Item
 * @param {object} parts
 * @param {Item[]} parts.items
 * @param {Facet<Item>[]} parts.facets
 * @param {(item: Item) => string} parts.text What a search looks through.
 * @param {(item: Item) => Child[]} parts.row
 * @param {(item: Item, start?: number) => Child[]} parts.detail
 * @param {(items: Item[]) => void} [parts.onFilter]
 */
export function browser({ items, facets, text, row, detail, onFilter }) {
  const search = el("input", { type: "search", placeholder: say("page.search"), "aria-label": say("page.search") });
  const menus = facets.map((facet) => ({ facet, menu: menuOf(facet, items) }));
  const count = el("span", { class: "aside", role: "status" });
  const list = el("div", "rows");
  const pane = el("section", { class: "card detail", "aria-label": say("page.chosen") });
  const split = el("div", "split", list);
  const isNarrow = matchMedia("(max-width: 56rem)");
  /** @type {Map<Item, string>} */
  const texts = new Map();
  /** @type {HTMLElement | undefined} */
  let chosen;

  const place = () => (isNarrow.matches ? chosen?.after(pane) : split.append(pane));

  /** @type {(item: Item, element: HTMLElement, start?: number) => void} */
  const choose = (item, element, start) => {
    chosen?.removeAttribute("aria-current");
    chosen?.setAttribute("tabindex", "-1");
    chosen = element;
    chosen.setAttribute("aria-current", "true");
    chosen.removeAttribute("tabindex");
    fill(pane, detail(item, start));
    place();
  };

  /** @param {Item} item */
  const rowOf = (item) => {
    const element = el("button", { class: "row", tabindex: "-1" }, row(item));
    element.addEventListener("click", ({ target }) => {
      choose(item, element, target instanceof HTMLElement ? Number(target.dataset.start) : undefined);
    });
    return element;
  };

  /** @param {Item[]} rest */
  const extend = (rest) => {
    const rows = rest.slice(0, ROWS).map(rowOf);
    const more = button("more", () => {
      more.remove();
      extend(rest.slice(ROWS))?.focus();
    });
    list.append(...rows, rest.length > ROWS ? fill(more, say("page.more", { count: rest.length - ROWS })) : "");
    rows[0]?.click();
    return rows[0];
  };

  const filter = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    /** @type {(item: Item, word: string) => boolean | undefined} */
    const has = (item, word) =>
      (texts.has(item) ? texts : texts.set(item, text(item).toLowerCase())).get(item)?.includes(word);
    const found = items.filter(
      (item) =>
        menus.every(({ facet, menu }) => !menu.value || facet.of(item).includes(menu.value)) &&
        words.every((word) => has(item, word)),
    );
    fill(count, say("page.found", { count: found.length, all: items.length }));
    fill(list, !found.length && el("p", "empty", say("page.nothing")));
    pane.remove();
    extend(found);
    onFilter?.(found);
  };

  search.addEventListener("input", filter);
  for (const { menu } of menus) menu.addEventListener("change", filter);
  isNarrow.addEventListener("change", place);
  list.addEventListener("keydown", (event) => moveAmong(list, event));
  const useful = menus.map(({ menu }) => menu).filter((menu) => menu.length > 1);
  return {
    elements: [el("div", { class: "toolbar", role: "search" }, search, useful, count), split],
    /**
     * Shows the items, with one facet set if one is named.
     * @param {string} [name]
     * @param {string} [value]
     */
    show(name, value = "") {
      const menu = menus.find(({ facet }) => facet.name === name)?.menu;
      if (menu) menu.value = value;
      filter();
      menu?.focus();
    },
  };
}

/**
 * @template Item
 * @param {Facet<Item>} facet
 * @param {Item[]} items
 */
function menuOf({ name, of, label = String }, items) {
  const all = el("option", "", say(`page.all.${name}`));
  all.value = "";
  const values = [...new Set(items.flatMap(of))].sort();
  const options = values.map((value) => el("option", { value }, label(value)));
  return el("select", { name, "aria-label": all.text }, all, options);
}

/**
 * The arrows, Home and End choose another row.
 * @param {HTMLElement} list
 * @param {KeyboardEvent} event
 */
function moveAmong(list, event) {
  const rows = [...list.getElementsByClassName("row")];
  const at = rows.indexOf(/** @type {Element} */ (event.target));
  const next = rows[{ ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: rows.length - 1 }[event.key] ?? -1];
  if (at < 0 || !(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.click();
  next.focus();
}

/**
 * Headline figures.
 * @param {[string, number | string][]} figures Each under its message's key.
 */
export function tiles(figures) {
  return figures.map(([key, figure]) =>
    el("div", "tile", el("b", "", typeof figure === "number" ? number(figure) : figure), say(key)),
  );
}

/**
 * What the page does not hold.
 * @param {Counts} counts
 * @param {string} key The message about those left out.
 */
export function omissions({ left_out, skipped }, key) {
  return [
    left_out > 0 && el("p", "note warning", say(key, { count: left_out })),
    skipped > 0 && el("p", "note warning", say("page.skipped", { count: skipped })),
  ];
}
