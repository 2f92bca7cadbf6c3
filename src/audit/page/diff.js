// `yitu rules diff --html`: each changed reading, before beside after.

import { accountView, badges, preview } from "./account.js";
import { browser, omissions, tiles } from "./browser.js";
import { aside, card, code, el, facts } from "./dom.js";
import { plain, say, speech } from "./words.js";

/** @import { Account, Change, Counts, DiffFacts } from "./types.js" */

/** @type {(before?: string, after?: string) => Node} */
const arrow = (before, after) => el("span", "", el("del", "", before), " → ", el("ins", "", after));

/** @param {Change} change */
function headline({ kind, count, after }) {
  const times = count > 1 ? `×${count}` : "";
  return [el("span", `badge change-${kind}`, say(`diff.${kind}`)), aside(after.pack), aside(times)];
}

/**
 * @param {Change} change
 * @param {number} [start]
 */
function changeView(change, start) {
  const { before, after, causes } = change;
  const focus = causes.map(({ text }) => text);
  /** @type {(key: string, account?: Account) => Node | undefined} */
  const side = (key, account) => {
    if (!account) return undefined;
    const first = start || account.trace.find((step) => step.kind !== "lost" && focus.includes(step.text))?.start;
    const view = accountView({ ...account, answers: change.answers }, { start: start === 0 ? 0 : first });
    return el("section", "", el("h2", "meta", say(key), badges({ ...account, status: "" })), view);
  };
  const blame = causes.map(({ kind, rule, text, effect, source }) =>
    el("p", `note cause-${kind}`, code(rule), say(`diff.${kind}`, { words: text, effect }), " ", aside(source)),
  );
  return [
    el("div", "meta", headline(change)),
    facts(change.differences[speech.lang].map(([name = "", old, now]) => [name, arrow(old, now)])),
    ...blame,
    before && !causes.length && el("p", "note", say("diff.same_rules")),
    el("div", "sides", side("page.before", before), side("page.after", after)),
  ];
}

/**
 * @param {Counts & DiffFacts} about
 * @param {Change[]} changes The gravest first.
 */
export function diffView(about, changes) {
  const list = browser({
    items: changes,
    facets: [
      { name: "kind", of: ({ kind }) => [kind], label: (kind) => say(`diff.${kind}`) },
      { name: "pack", of: ({ after }) => [after.pack] },
      { name: "rule", of: ({ causes }) => causes.map(({ rule }) => rule) },
    ],
    text: ({ after, causes, differences }) => [after.input, causes.map(({ rule }) => rule), differences.en].join("\n"),
    row: (change) => [preview(change.after), el("span", "meta", headline(change))],
    detail: changeView,
  });
  list.show();
  const defaults = about.defaults.map(({ pack, field, before, after, count, source }) => {
    const reach = say("page.take_it", { count, pack });
    return el("p", "meta", code(field), arrow(plain(before), plain(after)), aside(reach), aside(source));
  });
  const unexercised = about.unexercised.map(({ rule, source }) =>
    el("p", "meta", code(rule), aside(source ?? say("diff.removed"))),
  );
  const dropped = about.dropped.map((input) => el("p", "", input));
  const lists = Object.entries({ defaults, unexercised, dropped }).filter(([, rows]) => rows.length);
  const confident = changes.filter(({ kind }) => kind === "newly_confident");
  const figures = tiles([
    ["page.replayed", about.records],
    ["page.changed", about.changed],
    ["diff.newly_confident", confident.reduce((sum, { count }) => sum + count, 0)],
    ["page.untried", unexercised.length],
  ]);
  return [
    ...omissions(about, "page.lesser_left_out"),
    el("div", "tiles", figures),
    lists.length > 0 && el("div", "lists", ...lists.map(([name, rows]) => card(say(`page.${name}`), rows))),
    ...(changes.length ? list.elements : [!about.changed && el("p", "empty", say("page.unchanged"))]),
  ];
}
