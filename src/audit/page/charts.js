// The report's charts, drawn with plain elements so that they follow the theme and can be read aloud.

import { aside, button, card, code, el } from "./dom.js";
import { number, say, when } from "./words.js";

/** @import { Logged } from "./types.js" */

const LEVELS = ["high", "medium", "low"];
const SCORE_BINS = 10;
const MOST_PERIODS = 45;
const RULES_RANKED = 6;
const [MINUTE, HOUR, DAY] = [60e3, 3600e3, 86400e3];

/**
 * Stacked columns, their scale, their ends and a key.
 * @param {{name: string, counts: number[]}[]} columns
 * @param {{tone: string, name: string}[]} series From the bottom up.
 * @param {string[]} ends
 */
function columnChart(columns, series, ends) {
  const most = Math.max(1, ...columns.map(({ counts }) => counts.reduce((a, b) => a + b, 0)));
  const drawn = columns.map(({ name, counts }) => {
    const bars = series.map(({ tone }, index) => {
      const bar = el("i", tone);
      bar.style.height = `${(100 * (counts[index] ?? 0)) / most}%`;
      return Boolean(counts[index]) && bar;
    });
    const title = `${name}: ${series.map((it, index) => `${it.name} ${number(counts[index] ?? 0)}`).join(", ")}`;
    return el("div", { role: "img", title }, bars);
  });
  const key = series.map(({ tone, name }) => el("span", "", el("i", tone), name));
  return [
    el("div", { class: "columns", "data-most": number(most) }, drawn),
    el("div", "ends", ends.map(aside)),
    el("div", "key", key),
  ];
}

/** @param {Logged[]} requests */
export function confidenceChart(requests) {
  const columns = Array.from({ length: SCORE_BINS }, (_, bin) => {
    const inBin = requests.filter(
      ({ score }) => Math.min(Math.floor((score ?? 0) * SCORE_BINS), SCORE_BINS - 1) === bin,
    );
    const counts = LEVELS.map((level) => inBin.filter((request) => request.level === level).length);
    return { name: [bin, bin + 1].map((edge) => (edge / SCORE_BINS).toFixed(1)).join("–"), counts };
  });
  const series = LEVELS.map((level) => ({ tone: `level-${level}`, name: say(`level.${level}`) }));
  return card(say("page.confidence"), columnChart(columns, series, ["0", "0.5", "1"]));
}

/** @param {Logged[]} requests Newest first. */
export function questionChart(requests) {
  const times = requests.map((request) => Date.parse(request.time));
  const [last = 0, earliest = 0] = [times[0], times.at(-1)];
  const needed = (last - earliest) / MOST_PERIODS;
  const period = [MINUTE, 10 * MINUTE, HOUR, 6 * HOUR].find((it) => it >= needed) ?? Math.ceil(needed / DAY) * DAY;
  // Periods begin on the reader's own hours and days.
  const first = earliest - ((earliest - new Date(earliest).getTimezoneOffset() * MINUTE) % Math.min(period, DAY));
  const columns = Array.from({ length: times.length && Math.floor((last - first) / period) + 1 }, (_, index) => {
    const name = when(first + index * period, period < DAY ? undefined : { dateStyle: "medium" });
    const within = requests.filter((_, at) => Math.floor(((times[at] ?? 0) - first) / period) === index);
    const asked = within.filter((request) => request.asked).length;
    return { name, counts: [asked, within.length - asked] };
  });
  const series = [
    { tone: "tone-asked", name: say("page.asked") },
    { tone: "tone-quiet", name: say("page.unasked") },
  ];
  const ends = new Set([columns[0]?.name ?? "", columns.at(-1)?.name ?? ""]);
  return card(say("page.questions"), columnChart(columns, series, [...ends]));
}

/**
 * The rules that stand most often in `ids`, each a button.
 * @param {string} title
 * @param {string[]} ids
 * @param {string} tone
 * @param {(id: string) => void} onRule
 */
export function ruleChart(title, ids, tone, onRule) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1);
  const ranked = [...counts].sort((a, b) => b[1] - a[1]).slice(0, RULES_RANKED);
  const rows = ranked.map(([id, count]) => {
    const bar = el("i", tone);
    bar.style.width = `${(100 * count) / (ranked[0]?.[1] ?? 1)}%`;
    return button("rank", () => onRule(id), bar, code(id), el("span", "", number(count)));
  });
  return card(title, rows.length ? rows : el("p", "empty", say("page.none")));
}
