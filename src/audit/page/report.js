// `yitu audit report`: figures and charts over the requests that the filters leave.

import { accountView, badges, preview } from "./account.js";
import { browser, omissions, tiles } from "./browser.js";
import { confidenceChart, questionChart, ruleChart } from "./charts.js";
import { aside, code, el, facts, fill } from "./dom.js";
import { plain, say, sayIfKnown, when } from "./words.js";

/** @import { Counts, Logged, Packed, Step } from "./types.js" */

/**
 * The rules that applied to a request, each once.
 * @param {Logged} request
 * @param {(kind: string) => boolean} [counts]
 */
function rulesOf({ trace }, counts = (kind) => kind !== "lost") {
  return [...new Set(trace.flatMap((step) => (step.rule && counts(step.kind) ? [step.rule] : [])))];
}

/** @param {Logged} request */
function blamed({ corrections }) {
  return [...new Set(corrections.flatMap(({ rule }) => (rule ? [rule] : [])))];
}

/** @param {Logged} request */
function searchText(request) {
  const stated = request.trace.flatMap(({ field, value }) => (field ? [`${field}=${plain(value)}`] : []));
  const values = Object.entries(request.values).map(([field, value]) => `${field}=${plain(value)}`);
  const { input, answers, actor, session_id, time, rules } = request;
  return [input, ...answers, ...stated, ...values, ...rulesOf(request), actor, session_id, time, rules].join("\n");
}

/**
 * @param {Packed} packed
 * @param {Step[]} shared
 * @returns {Logged}
 */
function unpack([request, steps], shared) {
  const trace = steps.map(([index, start, end, text]) => ({ kind: "", start, end, text, ...shared[index] }));
  return Object.assign(request, { trace });
}

/**
 * @param {Counts & {steps: Step[]}} about
 * @param {Packed[]} packed Newest first.
 */
export function reportView(about, packed) {
  const [figures, charts] = [el("div", "tiles"), el("div", "charts")];
  /** @param {Logged[]} found */
  const draw = (found) => {
    /** @param {(request: Logged) => unknown} holds */
    const share = (holds) => `${Math.round((100 * found.filter(holds).length) / (found.length || 1))}%`;
    const used = found.flatMap((request) => rulesOf(request, (kind) => ["value", "evidence", "doubt"].includes(kind)));
    fill(
      figures,
      tiles([
        ["page.requests", found.length],
        ["page.share_high", share((request) => request.level === "high")],
        ["page.share_asked", share((request) => request.asked)],
        ["page.corrected", found.filter((request) => request.corrections.length).length],
      ]),
    );
    fill(charts, [
      confidenceChart(found),
      questionChart(found),
      ruleChart(say("page.most_used"), used, "tone-used", (id) => list.show("rule", id)),
      ruleChart(say("page.most_corrected"), found.flatMap(blamed), "tone-asked", (id) => list.show("corrected", id)),
    ]);
  };
  const list = browser({
    items: packed.map((request) => unpack(request, about.steps)),
    facets: [
      { name: "pack", of: ({ pack }) => [pack] },
      { name: "status", of: ({ status }) => [status], label: (it) => sayIfKnown(`page.status.${it}`) ?? it },
      { name: "level", of: ({ level }) => (level ? [level] : []), label: (level) => say(`level.${level}`) },
      { name: "actor", of: ({ actor }) => (actor ? [actor] : []) },
      { name: "rule", of: (request) => rulesOf(request) },
      { name: "corrected", of: blamed },
    ],
    text: searchText,
    row: (request) => [
      preview(request),
      el("span", "meta", badges(request), aside(request.actor), aside(when(request.time))),
    ],
    detail: (request, start) => [
      el("div", "meta", badges(request), aside(request.pack), aside(when(request.time))),
      accountView(request, { start }),
      el(
        "details",
        "",
        el("summary", "", say("page.record")),
        facts([
          [say("page.place"), code(request.place)],
          [say("page.command"), [code(request.command), aside(request.yitu && `yitu ${request.yitu}`)]],
          [say("page.actor"), request.actor],
          [say("page.session"), code(request.session_id)],
          [say("page.digest"), code(request.rules)],
        ]),
      ),
    ],
    onFilter: draw,
  });
  list.show();
  return [...omissions(about, "page.older_left_out"), figures, charts, ...list.elements];
}
