// `yitu rules watch --web`: a request read as it is typed, and again each time a table is saved.

import { accountView, badges } from "./account.js";
import { aside, button, card, code, el, fill } from "./dom.js";
import { say, speech } from "./words.js";

/** @import { Answers, Finding, Review, Written } from "./types.js" */

const POLL_MS = 400;

/** What is being tried. It outlasts a change of language. */
const trying = { pack: "", text: "", rule: "", start: -1, follows: true };

/**
 * A call to the server that has one request under way at a time, and shows only the answer to the newest.
 * @template {keyof Answers} Path
 * @param {Path} path
 * @param {(answer: Answers[Path]) => void} show
 * @param {() => void} fail
 */
function caller(path, show, fail) {
  let [isBusy, isStale] = [false, false];
  return async () => {
    isStale = true;
    if (isBusy) return;
    isBusy = true;
    while (isStale) {
      isStale = false;
      const body = JSON.stringify({ ...(path === "state" ? {} : trying), lang: speech.lang });
      const response = await fetch(path, { method: "POST", body }).catch(() => undefined);
      const answer = await response?.json().catch(() => undefined);
      if (isStale) continue;
      if (answer) show(answer);
      else fail();
    }
    isBusy = false;
  };
}

/** @param {Finding[]} findings */
function notes(findings = []) {
  return findings.map(({ severity, message, suggestion, file, line }) => {
    const place = [file, line].filter(Boolean).join(":");
    return el("div", `note ${severity}`, el("div", "", code(place)), message, el("div", "aside", suggestion));
  });
}

/** @param {Written} written */
function listing({ file, line, lines, is_built_in }) {
  const margin = Math.min(...lines.filter((text) => text.trim()).map((text) => text.search(/\S/)));
  /** @param {string} text */
  const paint = (text) => text.split(/("(?:[^"\\]|\\.)*")/).map((part, at) => (at % 2 ? el("b", "", part) : part));
  const rows = lines.map((text, at) => el("div", { "data-line": `${line + at}` }, paint(text.slice(margin))));
  const advice = is_built_in && el("p", "aside", say("page.built_in", { pack: trying.pack }));
  return [el("figure", "source", el("figcaption", "", file), rows), advice];
}

/** @param {Review} review */
function reviewView({ loaded, passed = 0, failed = 0, errors, warnings }) {
  const verdict = loaded ? say("page.tally", { passed, failed }) : say("page.not_loaded");
  return [el("p", `verdict level-${errors.length ? "low" : "high"}`, verdict), ...notes([...errors, ...warnings])];
}

/** @param {string} firstPack */
export function playgroundView(firstPack) {
  trying.pack ||= firstPack;
  const packs = el("select", { name: "pack", "aria-label": say("page.pack") });
  const typed = { spellcheck: "false", autocomplete: "off" };
  const text = el("textarea", {
    ...typed,
    rows: "2",
    placeholder: say("page.type"),
    "aria-label": say("page.request"),
  });
  const rule = el("input", {
    ...typed,
    list: "ids",
    placeholder: say("page.any_rule"),
    "aria-label": say("page.rule"),
  });
  const [status, trouble] = [el("span", { class: "live", role: "status" }), el("div", { role: "alert" })];
  const [reading, whyNot, findings] = [el("div", "reading"), el("div", "why-not"), el("div", "findings")];
  const ids = el("datalist", { id: "ids" });
  [text.value, rule.value] = [trying.text, trying.rule];
  let seen = "";

  /** @param {HTMLElement} part */
  const unanswered = (part) => () => fill(part, el("p", "note error", say("page.no_answer")));

  const explain = caller(
    "rule",
    ({ why_not, written, errors }) => {
      if (!trying.rule) return fill(whyNot, el("p", "empty", say("page.choose_rule")));
      const attempts = (trying.text && why_not?.attempts) || [];
      const verdicts = attempts.map((it) =>
        el("p", `note ${it.verdict === "applied" ? "good" : "warning"}`, it.message),
      );
      return fill(whyNot, notes(errors), verdicts, written && listing(written));
    },
    unanswered(whyNot),
  );

  /** @param {string} id */
  const showRule = (id) => {
    rule.value = trying.rule = id;
    explain();
  };

  const read = caller(
    "read",
    ({ account, errors }) => {
      if (!trying.text.trim()) return fill(reading, el("p", "empty", say("page.start_typing")));
      if (!account) return fill(reading, notes(errors));
      let isDrawn = false;
      const view = accountView(account, {
        start: trying.start,
        onRule: showRule,
        // A rule that was asked for by name stays until a phrase is picked by hand.
        onChoose(step) {
          if (isDrawn) Object.assign(trying, { start: step.start, follows: true });
          if (step.rule && trying.follows) showRule(step.rule);
        },
      });
      isDrawn = true;
      return fill(reading, el("div", "meta", badges(account)), view);
    },
    unanswered(reading),
  );

  const review = caller(
    "review",
    (answer) => {
      fill(findings, reviewView(answer.review));
      fill(trouble, !answer.review.loaded && el("p", "note error", say("page.not_loaded")));
      fill(ids, ...answer.ids.map((value) => el("option", { value })));
    },
    unanswered(findings),
  );

  const refresh = () => [read(), explain(), review()];

  const poll = caller(
    "state",
    (state) => {
      const now = `${state.revision} ${state.rules}`;
      if (now === seen) return;
      seen = now;
      fill(packs, ...[...new Set([...state.packs, trying.pack])].map((name) => el("option", "", name)));
      packs.value = trying.pack;
      fill(status, el("i", "level-high"), say("page.watching"), aside(state.rules));
      refresh();
    },
    () => {
      seen = "";
      fill(status, el("i", "level-low"), say("page.stopped"));
    },
  );

  text.addEventListener("input", () => {
    Object.assign(trying, { text: text.value, start: -1 });
    read();
    explain();
  });
  rule.addEventListener("input", () => {
    Object.assign(trying, { rule: rule.value.trim(), follows: !rule.value });
    explain();
  });
  packs.addEventListener("change", () => {
    Object.assign(trying, { pack: packs.value, rule: "", follows: true });
    rule.value = "";
    refresh();
  });
  const timer = setInterval(() => (text.isConnected ? poll() : clearInterval(timer)), POLL_MS);
  queueMicrotask(() => text.focus());
  poll();

  const tests = card(say("page.tests"), fill(findings, el("p", "empty", say("page.testing"))));
  tests.firstChild?.after(button("again", review, say("page.again")));
  const desk = el("section", "card", el("div", "toolbar", packs, status), text, trouble, reading);
  return [el("div", "bench", desk, el("div", "stack", card(say("page.why_not"), rule, ids, whyNot), tests))];
}
