// `import { check } from "shadelog"` in Node, and its types.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { BROKEN, NATIVE, SOUND, WEB, folder, install } from "./support.js";

const home = install();
fs.writeFileSync(`${home}/user.mjs`, 'export * from "shadelog";');
const { check, fix, prove, query } = await import(`${home}/user.mjs`);

const NO_BARRIER = `@[lint(severity = "warning", message = "no barrier")]
.decl no_barrier(at: Node)
no_barrier(at) :- builtin_call(at, "workgroupBarrier").`;

const found = async (...args) => (await check(...args)).diagnostics.map((it) => `${it.file}:${it.line} ${it.rule}`);

test("a report is that of the command", async () => {
  const cwd = folder({ "shader.wgsl": BROKEN });
  const native = (format) => spawnSync(NATIVE, ["analyze", "shader.wgsl", "--format", format], { cwd }).stdout;
  assert.deepEqual(await check(BROKEN), { ok: false, ...JSON.parse(native("json")), text: `${native("human")}` });
  assert.deepEqual(await check(SOUND), { ok: true, diagnostics: [], text: "" });
});

test("rules and a configuration hold for one call only", async () => {
  const config = '[lints]\nbarrier_uniformity = "off"';
  const [own, plain] = await Promise.all([found(BROKEN, { rules: NO_BARRIER, config }), found(BROKEN)]);
  assert.deepEqual(own, ["shader.wgsl:3 no_barrier"]);
  assert.deepEqual(plain, ["shader.wgsl:3 barrier_uniformity"]);
});

test("a configuration and imports reach other files", async () => {
  const files = { "lints/a.dl": NO_BARRIER, "src/sync.wesl": "fn wait() {\n  workgroupBarrier();\n}" };
  const source = "import super::sync::wait;\n@compute @workgroup_size(1) fn main() { wait(); }";
  const options = { path: "src/main.wesl", config: 'rules = ["lints"]', files };
  assert.deepEqual(await found(source, options), ["src/sync.wesl:2 no_barrier"]);
});

test("the path gives the format, and bytes give their encoding", async () => {
  assert.deepEqual(await found(`\nconst code = \`${BROKEN}\`;`, { path: "a.ts" }), ["a.ts:4 barrier_uniformity"]);
  assert.deepEqual(await found(Buffer.from(`\ufeff${BROKEN}`, "utf16le")), ["shader.wgsl:3 barrier_uniformity"]);
});

test("mistakes in rules and configuration are diagnostics, and those in a call are thrown", async () => {
  assert.deepEqual(await found(SOUND, { rules: "\na(" }), ["rules.dl:2 invalid_input"]);
  assert.deepEqual(await found(SOUND, { config: "nothing = 1" }), ["shadelog.toml:1 invalid_input"]);
  const singleton = `${NO_BARRIER}\nno_barrier(at) :- builtin_call(at, name).`;
  assert.deepEqual(await found(SOUND, { rules: singleton }), ["rules.dl:4 suspicious_rule"]);
  for (const args of [[7], [SOUND, { rule: "" }], [SOUND, { rules: [""] }], [SOUND, { config: {} }]]) {
    await assert.rejects(check(...args), TypeError);
  }
});

test("whatever Chrome allows fits the stack", async () => {
  const sum = `fn f(x: f32) -> f32 { return ${"abs(".repeat(512)}x${")".repeat(512)}; }`;
  const blocks = `fn f(x: bool) {${"if x {".repeat(63)}${"}".repeat(63)}}`;
  for (const source of [sum, blocks]) assert.equal((await check(source)).ok, true);
});

test("deeper input is an error, and spoils no other call", async () => {
  const deep = Array.from({ length: 40_000 }, (_, at) => `const c${at} = c${at + 1};`).join("") + "const c40000 = 1;";
  const [{ ok, diagnostics }, next] = await Promise.all([check(deep), found(BROKEN)]);
  assert.equal(ok, false);
  assert.match(diagnostics[0].message, /nests too deeply/);
  assert.deepEqual(next, ["shader.wgsl:3 barrier_uniformity"]);
});

test("fixes keep a byte-order mark and line ends, and unsafe ones must be asked for", async () => {
  const rules = `${NO_BARRIER}
    @[unsafe_fix("use the other", for = no_barrier)] @[rename(at, "storageBarrier")] .decl other(at: Node)
    other(at) :- no_barrier(at).`;
  const source = "\ufeff@compute @workgroup_size(1) fn main() {\r\n  workgroupBarrier();\r\n}";
  assert.deepEqual(await fix(source, { rules }), { text: source, fixed: 0, done: true });
  const text = source.replace("workgroupBarrier", "storageBarrier");
  assert.deepEqual(await fix(source, { rules, unsafe: true }), { text, fixed: 1, done: true });
  await assert.rejects(fix(source, { rules: "a(" }), /rules\.dl:1/);
});

test("a proof goes from the finding down to facts with places", async () => {
  const options = { rules: NO_BARRIER };
  const finding = (await check(BROKEN, options)).diagnostics.find((it) => it.rule === "no_barrier");
  const { roots, steps } = await prove(BROKEN, finding, options);
  assert.deepEqual(steps[roots[0]].rule, { file: "rules.dl", line: 3 });
  const { relation, cells, rule } = steps[steps[roots[0]].premises[0]];
  assert.deepEqual([relation, cells[0].line, cells[0].column, rule], ["builtin_call", 3, 21, null]);
});

test("a query gives rows, or says what is wrong with it", async () => {
  assert.deepEqual(await query(BROKEN, "builtin_call(_, name)"), { columns: ["name"], rows: [["workgroupBarrier"]] });
  await assert.rejects(query(BROKEN, "builtin_cal(_, name)"), /did you mean `builtin_call`/);
});

test("the types allow the calls, and refuse mistakes", () => {
  fs.symlinkSync(`${WEB}/node_modules/vite`, `${home}/node_modules/vite`);
  fs.writeFileSync(
    `${home}/user.mts`,
    `import { check, fix, prove, query, type Diagnostic } from "shadelog";
     import shadelog from "shadelog/vite";
     import { defineConfig } from "vite";
     const [first]: Diagnostic[] = (await check("", { rules: "", config: "" })).diagnostics;
     const steps: number = (await prove("", first)).steps.length + (await query("", "")).rows.length;
     const text: string = (await fix("", { unsafe: true })).text;
     defineConfig({ plugins: [shadelog({ overlay: "error" })] });
     // @ts-expect-error
     check("", { rule: "" });
     // @ts-expect-error
     first.severity === "fatal";`,
  );
  const types = ["--types", "node", "--typeRoots", `${WEB}/node_modules/@types`];
  const args = ["--noEmit", "--strict", "--module", "nodenext", "--target", "esnext", ...types, "user.mts"];
  const { status, stdout } = spawnSync(`${WEB}/node_modules/.bin/tsc`, args, { cwd: home, encoding: "utf8" });
  assert.equal(status, 0, stdout);
});
