// The frame around every view: its title, its language and its theme.

import { diffView } from "./diff.js";
import { button, el, fill } from "./dom.js";
import { playgroundView } from "./playground.js";
import { reportView } from "./report.js";
import { say, speech } from "./words.js";

/** @import { Data, Lang } from "./types.js" */

/** @type {Data} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");

const views = {
  report: () => reportView(data.about, data.items),
  diff: () => diffView(data.about, data.items),
  playground: () => playgroundView(data.about.pack),
};

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @param {Lang} lang */
function render(lang) {
  const { mode } = data.about;
  document.documentElement.lang = speech.lang = lang;
  document.title = `yitu · ${say(`page.title.${mode}`)}`;
  const other = lang === "en" ? "zh" : "en";
  const language = button({ lang: other }, () => render(other).focus(), speech.words[other]["page.language"]);
  const header = el(
    "header",
    "",
    el("span", { class: "seal", "aria-hidden": "true" }, "意"),
    el("h1", "", el("b", "", "yitu"), " ", say(`page.title.${mode}`)),
    language,
    button({ "aria-label": say("page.theme"), title: say("page.theme") }, switchTheme, "◐"),
  );
  fill(document.body, header, el("main", mode, views[mode]()));
  return language;
}

speech.words = data.frame.words;
render(data.frame.lang ?? (navigator.language.startsWith("zh") ? "zh" : "en"));
