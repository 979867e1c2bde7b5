// The installed package in a Vite project: the plugin, and `check` in a browser.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { build, createLogger, createServer, preview } from "vite";
import { BROKEN, SOUND, folder, install, launch } from "./support.js";

const home = install();
const browser = await launch();
fs.writeFileSync(`${home}/user.mjs`, 'export { default } from "shadelog/vite";');
const { default: shadelog } = await import(`${home}/user.mjs`);

const UNUSED = `${SOUND}fn idle() {}\n`;

/** The configuration of a project whose page has the script `main`. What Vite logs goes to `log`. */
function project(main, files, plugins = []) {
  const page = '<script type="module" src="main.js"></script>';
  const root = folder({ "index.html": page, "main.js": main, ...files }, home);
  const log = [];
  const customLogger = { ...createLogger("silent"), warn: (text) => log.push(text), error: (text) => log.push(text) };
  return { root, log, plugins, customLogger, logLevel: "warn", configFile: false, server: { port: 0 }, preview: { port: 0 } };
}

async function visit(context, server) {
  const page = await browser.newPage();
  context.after(() => page.close().then(() => server.close()));
  await page.goto(server.resolvedUrls.local[0]);
  return page;
}

test("an error fails a build, and its copy in an old build does not", async () => {
  const config = project(`console.log(\`${BROKEN}\`);`, { "dist/old.wgsl": BROKEN }, [shadelog()]);
  await assert.rejects(build(config), /error\[barrier_uniformity\][^]*main\.js:3:21/);
  fs.writeFileSync(`${config.root}/main.js`, "");
  fs.writeFileSync(`${config.root}/a.wgsl`, SOUND);
  await build(config);
  assert.doesNotMatch(config.log.join(), /shadelog/);
});

test("a warning is printed, and fails a build only if it is denied", async () => {
  const config = project("", { "a.wgsl": UNUSED }, [shadelog()]);
  await build(config);
  assert.match(config.log.join(), /warning\[unused_function\]/);
  await assert.rejects(build({ ...config, plugins: [shadelog({ args: ["--deny", "warnings"] })] }), /unused_function/);
  await assert.rejects(build({ ...config, plugins: [shadelog({ args: ["--dney"] })] }), /unexpected argument/);
});

test("the overlay follows the files, and shows their text as text", async (context) => {
  const hostile = BROKEN.replace("}\n", '} // <img src="x" id="injected">\n');
  const config = project("", { "a.wgsl": hostile }, [shadelog()]);
  const page = await visit(context, await (await createServer(config)).listen());
  const overlay = page.locator("vite-error-overlay");
  await overlay.getByText('<img src="x" id="injected">').waitFor();
  assert.equal(await page.locator("#injected").count(), 0);
  await page.reload();
  await overlay.getByText("a.wgsl:3:21").first().waitFor();
  fs.writeFileSync(`${config.root}/a.wgsl`, SOUND);
  await overlay.waitFor({ state: "detached" });
  fs.writeFileSync(`${config.root}/b.wgsl`, UNUSED);
  await overlay.getByText("warning[unused_function]").first().waitFor();
});

const checking = (from) => `import { check } from "${from}";
  document.body.textContent = (await check(${JSON.stringify(BROKEN)})).diagnostics[0].rule;`;

test("check runs in a browser, from the development server", async (context) => {
  const page = await visit(context, await (await createServer(project(checking("shadelog")))).listen());
  await page.getByText("barrier_uniformity").waitFor();
});

test("check runs in a browser, from a bundle", async (context) => {
  const config = project(checking("shadelog"));
  await build(config);
  await (await visit(context, await preview(config))).getByText("barrier_uniformity").waitFor();
});

test("check runs in a browser, with no bundler", async (context) => {
  const config = project(checking("./shadelog/lib/index.js"));
  fs.cpSync(`${home}/node_modules/shadelog`, `${config.root}/shadelog`, { recursive: true });
  const files = await preview({ ...config, build: { outDir: "." } });
  await (await visit(context, files)).getByText("barrier_uniformity").waitFor();
});
