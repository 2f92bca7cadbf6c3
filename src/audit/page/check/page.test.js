// The page as the binary writes and serves it, in a real browser.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { BrowserContextOptions, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */

const YITU = process.env.YITU ?? "yitu";
const HOSTILE = "small </script><img src=x onerror=alert(1)> <!-- {count}";

const cwd = mkdtempSync(join(tmpdir(), "yitu-page-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  chromiumSandbox: process.getuid?.() !== 0,
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(cwd, { recursive: true });
});

/**
 * @param {string} folder
 * @param {string} bucket The size that "a bucket" means.
 */
function saveTable(folder, bucket) {
  const table = `(common_rules: false, fields: {"size": (kind: Enum(["small", "large"]), required: true)}, rules: [
    (id: "cup.small", phrases: ["small|小杯"], set: {"size": "small"}, examples: ["small"]),
    (id: "cup.bucket", reason: "House slang.", phrases: ["vat|[a] bucket"], set: {"size": "${bucket}"},
        examples: [("a bucket", {"size": "large"})]),
  ])`;
  mkdirSync(join(cwd, folder, "cup"), { recursive: true });
  writeFileSync(join(cwd, folder, "cup/t.ron"), table);
}

/** @type {(args: string, input?: string) => void} */
const yitu = (args, input) => {
  const { stderr } = spawnSync(YITU, args.split(" "), { cwd, input, encoding: "utf8" });
  assert.equal(stderr, "");
};

/**
 * A page that fails its test on any error, dialog or request to somewhere else.
 * @param {TestContext} t
 * @param {string} address
 * @param {BrowserContextOptions} [options]
 */
async function open(t, address, options) {
  const url = address.startsWith("http") ? address : pathToFileURL(join(cwd, address)).href;
  const page = await browser.newPage({ locale: "en-US", ...options });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("console", (message) => message.text().includes("Content Security") && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  t.after(async () => {
    const unworded = (await page.innerText("body")).match(/\b(page|level|explain)\.[a-z_.]+/);
    await page.close();
    assert.deepEqual([faults, unworded], [[], null]);
  });
  await page.goto(url);
  return page;
}

/** @type {(page: Page, selector: string, hasText: string | RegExp) => Promise<void>} */
const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

saveTable("old", "large");
saveTable("new", "small");
yitu("parse cup --rules old --audit a.jsonl --batch text", `${HOSTILE}\n小杯 😀 a bucket\na bucket\n`);
yitu("audit report a.jsonl --rules old -o report.html");

test("choosing a phrase shows its value, rule, reason, score and what lost", async (t) => {
  const page = await open(t, "report.html");
  await shows(page, ".inspector", /size = large.*cup\.bucket.*\[a\] bucket.*House slang\..*1\.00/);
  await page.locator(".row mark", { hasText: "小杯" }).click();
  await shows(page, ".inspector", /Lost.*size = small.*cup\.small/);
  assert.deepEqual(await page.locator(".request mark").allInnerTexts(), ["小杯", "😀", "a bucket"]);
});

test("what people typed stays text", async (t) => {
  const page = await open(t, "report.html");
  assert.equal(await page.locator(".preview").last().innerText(), HOSTILE);
  assert.equal(await page.locator("img").count(), 0);
});

test("search, menus and charts filter the list", async (t) => {
  const page = await open(t, "report.html");
  await page.locator(".rank", { hasText: "cup.bucket" }).click();
  await shows(page, "[role=status]", "2 of 3");
  await page.getByRole("searchbox").fill("小杯");
  await shows(page, "[role=status]", "1 of 3");
  await page.selectOption("[name=level]", "high");
  await shows(page, ".rows", "No request matches.");
});

test("the keyboard reaches every request and phrase", async (t) => {
  const page = await open(t, "report.html");
  await page.locator("select").last().focus();
  for (const key of ["Tab", "ArrowDown", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await shows(page, ".inspector h3", /😀.*not understood/);
});

test("it speaks Chinese, goes dark, and fits a phone", async (t) => {
  const page = await open(t, "report.html", {
    locale: "zh-CN",
    colorScheme: "dark",
    viewport: { width: 340, height: 700 },
  });
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await shows(page, "h1", "审计报告");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
  const dark = await paper();
  await page.getByRole("button", { name: "切换深浅色" }).click();
  assert.notEqual(await paper(), dark);
  await page.getByRole("button", { name: "English" }).click();
  await shows(page, "h1", "Audit report");
});

test("a long report draws only its first rows, and says what it left out", async (t) => {
  const record = readFileSync(join(cwd, "a.jsonl"), "utf8").split("\n")[2];
  writeFileSync(join(cwd, "long.jsonl"), `${record}\n`.repeat(10_005));
  spawnSync(YITU, ["audit", "report", "long.jsonl", "-o", "long.html"], { cwd });
  const page = await open(t, "long.html");
  await shows(page, ".note", "left out: 5.");
  assert.equal(await page.locator(".row").count(), 60);
  await page.locator(".more").click();
  assert.equal(await page.locator(".row").count(), 120);
});

test("a diff sets before beside after, from a log or from other rules", async (t) => {
  for (const [name, base] of Object.entries({ logged: "", based: " --base old" })) {
    yitu(`rules diff a.jsonl --rules new --html ${name}.html${base}`);
    const page = await open(t, `${name}.html`);
    await page.locator(".row", { hasText: "other values" }).click();
    await shows(page, ".sides", /Before.*size = large.*After.*size = small/);
  }
});

test("the playground follows typing and saving, and writes nothing", async (t) => {
  saveTable("live", "large");
  const files = () => readdirSync(cwd, { recursive: true }).sort();
  const before = files();
  const server = spawn(YITU, ["rules", "watch", "cup", "--web", "--rules", "live", "--format", "json"], { cwd });
  t.after(() => server.kill());
  const page = await open(t, JSON.parse(String(await once(server.stdout, "data"))).url);
  await page.getByLabel("Request").fill("a bucket");
  await shows(page, ".inspector", "size = large");
  await shows(page, ".source", "House slang.");
  await page.getByLabel("Rule").fill("cup.small");
  await shows(page, ".why-not .warning", "small");

  writeFileSync(join(cwd, "live/cup/t.ron"), "(rules: [");
  await shows(page, ".findings .error", "t.ron:1");
  await shows(page, "[role=alert]", "last good rules");
  saveTable("live", "small");
  await shows(page, ".inspector", "size = small");
  await shows(page, ".verdict", "Failed: 1.");

  await page.getByLabel("Pack").selectOption("route");
  await page.getByLabel("Request").fill("fix the login bug");
  await shows(page, ".values", /intent\s*fix/);
  server.kill();
  await shows(page, ".live", "stopped");
  assert.deepEqual(files(), before);
});
