// One request: its phrases highlighted, what the chosen one did, and where each value came from.

import { aside, button, code, el, facts, fill } from "./dom.js";
import { plain, say, sayIfKnown } from "./words.js";

/** @import { Account, Step } from "./types.js" */

/**
 * Words that were read together, with the readings that lost to them.
 * @typedef {{start: number, end: number, text: string, lead: Step, steps: Step[]}} Span
 */

/** Bytes of a request that a row of a list shows. */
const PREVIEW_BYTES = 240;

/**
 * A request or one of its answers, cut into spans and the plain text between them.
 * @param {Account} account
 * @param {number} [answer] From 1.
 * @param {number} [most] Bytes after which it is cut short.
 */
function cut(account, answer, most = Infinity) {
  const own = account.trace.filter((step) => step.answer === answer && step.end > step.start);
  const text = answer ? (own[0]?.answer_text ?? account.answers[answer - 1]) : account.input;
  const bytes = new TextEncoder().encode(text);
  /** @type {(start: number, end: number) => string} */
  const slice = (start, end) => new TextDecoder().decode(bytes.subarray(start, end), { stream: true });
  const length = Math.min(bytes.length, most);

  /** @type {(Span | undefined)[]} */
  const owners = new Array(length).fill(undefined);
  const isLost = (/** @type {Step} */ step) => Number(step.kind === "lost");
  for (const step of own.sort((a, b) => isLost(a) - isLost(b) || a.start - b.start || b.end - a.end)) {
    const [start, end] = [step.start, Math.min(step.end, length)];
    const rivals = new Set(owners.slice(start, end).filter((owner) => owner !== undefined));
    for (const rival of rivals) rival.steps.push(step);
    if (!rivals.size) owners.fill({ start, end, text: slice(start, end), lead: step, steps: [step] }, start, end);
  }

  /** @type {(Span | string)[]} */
  const parts = [];
  let at = 0;
  for (const span of new Set(owners)) {
    if (!span) continue;
    parts.push(slice(at, span.start), span);
    at = span.end;
  }
  return [...parts, slice(at, length) + (length < bytes.length ? "…" : "")];
}

/** @param {Step} step */
function effect(step) {
  return step.field ? `${step.field} = ${plain(step.value)}` : (step.would_set ?? step.detail);
}

/**
 * A request in a line or two, for a list. Each mark knows its offset.
 * @param {Account} account
 */
export function preview(account) {
  /** @param {Span} span */
  const mark = (span) => el("mark", { class: `is-${span.lead.kind}`, "data-start": `${span.start}` }, span.text);
  const parts = cut(account, undefined, PREVIEW_BYTES).map((part) => (typeof part === "string" ? part : mark(part)));
  return el("span", "preview", parts);
}

/**
 * How a request ended, and how sure that was.
 * @param {Account} account
 */
export function badges({ status, level, score }) {
  const sureness = [say(`level.${level}`), score?.toFixed(2)].filter(Boolean).join(" ");
  return [
    status && el("span", `badge status-${status}`, sayIfKnown(`page.status.${status}`) ?? status),
    level && el("span", { class: `badge level-${level}`, title: say("page.confidence") }, sureness),
  ];
}

/**
 * @param {Account} account
 * @param {Span} span
 * @param {(id: string) => Node | null} ruleLink
 */
function inspect(account, { text, lead, steps }, ruleLink) {
  const won = steps.filter((step) => step.kind !== "lost");
  const doubts = account.doubts.filter(
    (doubt) => doubt.text && (doubt.text.includes(text) || text.includes(doubt.text)),
  );
  const score = lead.field && account.score != null && (account.scores[lead.field] ?? 1);
  /** @param {Step} step */
  const loser = (step) => {
    const why = sayIfKnown(`explain.lost.${step.detail}`) ?? step.detail;
    return el("div", "", el("s", "", code(step.would_set)), ruleLink(step.rule ?? ""), aside(why));
  };
  const kind = (sayIfKnown(`page.kind.${lead.kind}`) ?? lead.kind) + (lead.negated ? say("explain.negated") : "");
  return [
    el("h3", "", el("mark", `is-${lead.kind}`, text), aside(kind)),
    facts([
      [say(lead.field ? "page.value" : "page.effect"), [...new Set(won.map(effect))].map(code)],
      [say("page.rule"), [ruleLink(lead.rule ?? ""), aside(lead.source)]],
      [say("page.phrase"), code(lead.phrase)],
      [say("page.reason"), lead.reason],
      [say("page.score"), typeof score === "number" && (lead.field === "intent" ? account.score : score)?.toFixed(2)],
      [say("page.doubts"), doubts.map((doubt) => code(`−${doubt.cost.toFixed(2)} ${doubt.type}`))],
      [say("page.lost"), steps.filter((step) => step.kind === "lost").map(loser)],
    ]),
  ];
}

/**
 * Each value and its origin. Those that nobody stated are folded away.
 * @param {Account} account
 */
function valueTables(account) {
  /** @type {Map<string, Step[]>} */
  const origins = new Map();
  for (const step of account.trace) {
    if (step.field) origins.set(step.field, [...(origins.get(step.field) ?? []), step]);
  }
  const values = new Map(Object.entries(account.values));
  // Where defaults are traced, a value that is not was worked out: a sprint's stories.
  const isTraced = account.trace.some((step) => step.detail === "default");
  const rows = [...new Set([...origins.keys(), ...values.keys()])].map((field) => {
    const steps = origins.get(field) ?? [];
    const last = steps.findLast((step) => step.answer) ?? steps.at(-1);
    const args = { words: last?.text ?? "", rule: last?.rule ?? "", source: last?.source ?? "" };
    const from = last && (last.rule ? say("page.from", args) : sayIfKnown(`explain.from.${last.detail}`, args));
    const value = plain(values.get(field) ?? steps.map((step) => plain(step.value)));
    const row = el("tr", "", el("th", { scope: "row" }, field), el("td", "", code(value)), el("td", "aside", from));
    return { row, isStated: last ? last.detail !== "default" : isTraced };
  });
  const [stated, others] = [true, false].map((wanted) => rows.filter((it) => it.isStated === wanted));
  /** @param {typeof rows} some */
  const table = (some = []) => some.length > 0 && el("table", "values", ...some.map((it) => it.row));
  const summary = el("summary", "", say("page.other_values", { count: others?.length ?? 0 }));
  return [table(stated), Boolean(others?.length) && el("details", "", summary, table(others))];
}

/** @param {Account} account */
function remarks({ errors, doubts, corrections }) {
  const corrected = corrections.map(({ field, from, to, words }) =>
    say("page.correction", { field, from: plain(from), to: plain(to), words }),
  );
  const costs = doubts.map((doubt) =>
    el("p", "note warning", code(`−${doubt.cost.toFixed(2)} ${doubt.type}`), doubt.text),
  );
  return [
    ...errors.map((error) => el("p", "note error", error)),
    ...corrected.map((text) => el("p", "note warning", text)),
    ...costs,
  ];
}

/**
 * @param {Account} account
 * @param {object} [options]
 * @param {number} [options.start] The offset of the phrase to begin with.
 * @param {(id: string) => void} [options.onRule] Makes each rule's id a button.
 * @param {(step: Step) => void} [options.onChoose] Hears of each phrase that is chosen.
 */
export function accountView(account, { start, onRule, onChoose } = {}) {
  const inspector = el("div", { class: "inspector", "aria-live": "polite" });
  /** @type {Map<Span, HTMLElement>} */
  const buttons = new Map();
  /** @param {string} id */
  const ruleLink = (id) => (id && onRule ? button("link", () => onRule(id), code(id)) : code(id));
  /** @param {Span} span */
  const choose = (span) => {
    for (const [own, element] of buttons) element.setAttribute("aria-pressed", `${own === span}`);
    fill(inspector, inspect(account, span, ruleLink));
    onChoose?.(span.lead);
  };
  /** @param {Span | string} part */
  const phrase = (part) => {
    if (typeof part === "string") return part;
    const { lead, text } = part;
    const label = lead.field && el("small", "", lead.field);
    const element = button("phrase", () => choose(part), el("mark", `is-${lead.kind}`, text), label);
    buttons.set(part, element);
    return element;
  };
  const request = el("p", "request", cut(account).map(phrase));
  const answers = account.answers.map((_, index) =>
    el("p", "request answer", aside(say("page.answer", { number: index + 1 })), cut(account, index + 1).map(phrase)),
  );
  const spans = [...buttons.keys()].filter((span) => !span.lead.answer);
  const first =
    spans.find((span) => span.start === start) ??
    spans.find((span) => account.corrections.some((it) => it.words === span.text)) ??
    spans.findLast((span) => span.lead.kind === "value") ??
    spans[0];
  if (first) choose(first);
  return el("div", "account", request, answers, inspector, remarks(account), valueTables(account));
}
