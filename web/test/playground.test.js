// The built playground, in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { build, preview } from "vite";
import { pack } from "../playground/link.js";
import { BROKEN, SOUND, WEB, folder, launch } from "./support.js";

const browser = await launch();
const config = { root: `${WEB}/playground`, logLevel: "error", build: { outDir: folder() }, preview: { port: 0 } };
await build(config);
const server = await preview(config);
after(() => server.close());
const [ADDRESS] = server.resolvedUrls.local;

/** The page, once it shows its findings. It must throw nothing. */
async function visit(context, { state, fragment = "", ...settings } = {}) {
  const page = await browser.newPage(settings);
  const thrown = [];
  page.on("pageerror", (error) => thrown.push(error));
  context.after(() => page.close().then(() => assert.deepEqual(thrown, [])));
  await page.goto(`${ADDRESS}#${state ? await pack({ rules: "", query: "", ...state }) : fragment}`);
  await settled(page);
  return page;
}

const settled = (page) => page.locator('#findings[aria-busy="false"]').waitFor({ state: "attached" });
const editor = (page, name) => page.getByRole("textbox", { name });
const texts = (page, selector) => page.locator(selector).allTextContents();
const summary = async (page) => (await settled(page), page.locator("#summary").textContent());
const lit = async (page, id = "shader") => (await texts(page, `#${id} .lit:not(.lit *)`)).join("");
const hasFocus = (locator) => locator.evaluate((it) => it === document.activeElement);

async function replace(page, name, text) {
  await editor(page, name).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

test("findings follow the text, with their chains", async (context) => {
  const page = await visit(context, { state: { shader: SOUND } });
  assert.equal(await summary(page), "No findings");
  assert.ok((await texts(page, "#shader .tok-keyword")).includes("fn"));
  await replace(page, "Shader", BROKEN.replace("if", "/* 😀 */ if"));
  assert.equal(await summary(page), "1 error");
  assert.equal((await texts(page, ".cm-lintRange-error")).join(""), "workgroupBarrier()");
  await page.locator("#findings ol button").first().hover();
  assert.equal(await lit(page), "lane == 0u");
  await replace(page, "Your rules", "a(");
  await page.locator("#findings").getByText("rules.dl:1:").waitFor();
});

test("the keyboard alone reaches a proof, whose steps light up both files", async (context) => {
  const page = await visit(context);
  const press = (key) => page.keyboard.press(key);
  for (const key of ["Tab", "End"]) await press(key);
  await page.getByRole("button", { name: "pow_of_two" }).waitFor();
  for (let left = 10; !(await hasFocus(page.locator(".finding"))); left--) {
    assert.ok(left > 0, "Tab reaches the finding");
    await press("Tab");
  }
  await press("Enter");
  const rows = page.getByRole("treeitem");
  await rows.first().waitFor();
  assert.equal(await lit(page), "pow(1.0 - normal.z, 2.0)");
  assert.equal(await lit(page, "rules"), "pow_of_two(at, x) :-");
  await press("End");
  assert.match(await page.locator(":focus").textContent(), /^float_value/);
  assert.equal(await lit(page), "2.0");
  for (const key of ["ArrowLeft", "ArrowLeft"]) await press(key);
  assert.equal(await rows.count(), 1);
  await press("ArrowRight");
  assert.equal(await rows.count(), 5);
});

test("a fix is shown, applied and undone, and all can be applied at once", async (context) => {
  const page = await visit(context);
  await page.getByLabel("Example").selectOption("A lint of your own");
  await page.getByRole("button", { name: "Fix: multiply" }).waitFor();
  assert.deepEqual(await texts(page, ".added"), ["+     let rim = (1.0 - normal.z) * (1.0 - normal.z);"]);
  await page.getByRole("button", { name: "Fix: multiply" }).click();
  assert.equal(await summary(page), "No findings");
  await page.keyboard.press("ControlOrMeta+z");
  assert.equal(await summary(page), "1 warning");
  await page.getByRole("button", { name: "Apply all fixes" }).click();
  await page.getByText("Fixed 1 finding.").waitFor();
  assert.equal(await summary(page), "No findings");
});

test("a query's rows light up the source, and its mistakes are shown", async (context) => {
  const page = await visit(context, { state: { shader: BROKEN } });
  await editor(page, "Query").fill("condition(_, test)");
  await page.locator("#answers").getByRole("button").hover();
  assert.equal(await lit(page), "lane == 0u");
  await editor(page, "Query").fill("conditoin(_, test)");
  await page.getByText("did you mean `condition`?").waitFor();
});

test("a link holds the state, and a damaged one says so", async (context) => {
  const page = await visit(context, { permissions: ["clipboard-read", "clipboard-write"] });
  await replace(page, "Shader", `// 着色器\n${BROKEN}`);
  await replace(page, "Your rules", "// mine");
  await editor(page, "Query").fill("function(f, name)");
  await settled(page);
  await page.locator(".finding").click();
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.getByText("Copied.").waitFor();
  const other = await visit(context, { fragment: (await page.evaluate(() => navigator.clipboard.readText())).split("#")[1] });
  await other.getByRole("tree").waitFor();
  assert.deepEqual(await texts(other, ".cm-content"), await texts(page, ".cm-content"));
  assert.equal(await editor(other, "Query").inputValue(), "function(f, name)");

  for (const fragment of ["nonsense", await pack({ shader: " ".repeat(5 << 20), rules: "", query: "" })]) {
    await (await visit(context, { fragment })).getByText("That link is damaged").waitFor();
  }
});

test("an endless rule freezes nothing", async (context) => {
  const page = await visit(context, { state: { shader: BROKEN } });
  await page.clock.install();
  const endless = `@[lint(severity = "info", message = "never")] .decl endless(at: Node) .decl n(x: number)
    n(0). n(x + 1) :- n(x), !match("(.*)*(.*)*x", cat(to_string(x), "${"a".repeat(2000)}")).
    endless(f) :- function(f, _), n(-1).`;
  await replace(page, "Your rules", endless);
  await page.getByText("Analysing…").waitFor();
  await replace(page, "Your rules", "// none");
  assert.equal(await summary(page), "1 error");

  await replace(page, "Your rules", endless);
  await page.getByText("Analysing…").waitFor();
  while (await page.getByText("Analysing…").isVisible()) await page.clock.runFor(1000);
  await page.getByText("Stopped after 10 seconds").waitFor();
  await replace(page, "Your rules", "// none");
  assert.equal(await summary(page), "1 error");
});

test("text stays text", async (context) => {
  const markup = "<img id=injected src=x>";
  const rules = `@[lint(severity = "error", message = "${markup} \`${markup}\`", help = "${markup}")]
    .decl hostile(at: Node, s: symbol) @[note("${markup}", at = at)] hostile(at, "${markup}") :- function(at, _).`;
  const state = { shader: `${SOUND}// ${markup}`, rules, query: "hostile(_, s)", opened: 0 };
  const page = await visit(context, { state });
  for (const id of ["findings", "proof", "answers"]) await page.locator(`#${id}`).getByText(markup).first().waitFor();
  await editor(page, "Query").fill(markup);
  await page.locator("#answers .error").getByText(markup).waitFor();
  assert.equal(await page.locator("#injected").count(), 0);
});

test("it fits a narrow screen, and follows the colour scheme", async (context) => {
  const page = await visit(context, { viewport: { width: 340, height: 700 } });
  await page.locator(".finding").first().click();
  await page.getByRole("tree").waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
  const paper = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  assert.ok((await paper()) > 200);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.ok((await paper()) < 50);
});
