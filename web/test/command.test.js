// `npx shadelog` against the native program.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { BROKEN, NATIVE, REPOSITORY, SOUND, WEB, folder, install } from "./support.js";

const home = install();
const PACKAGED = `${home}/node_modules/.bin/shadelog`;

function run(program, args, { env, ...options }) {
  const settings = { encoding: "utf8", maxBuffer: 1 << 28, env: { ...process.env, ...env }, ...options };
  const { status, stdout, stderr, error } = spawnSync(program, args, settings);
  assert.ifError(error);
  return { status, stdout, stderr };
}

/** What is below `top`, with its mode and contents. */
function survey(top) {
  const look = (path) => {
    const stats = fs.lstatSync(`${top}/${path}`);
    return [path, stats.mode, stats.isFile() && fs.readFileSync(`${top}/${path}`, "latin1")];
  };
  return fs.readdirSync(top, { recursive: true }).sort().map(look);
}

/** Runs both programs, each among its own `files`, and demands the same of all that they do. */
function agree(status, args, { files = {}, prepare, ...options } = {}) {
  const [native, packaged] = [NATIVE, PACKAGED].map((program) => {
    const cwd = folder(files);
    prepare?.(cwd);
    return { ...run(program, args, { cwd, ...options }), files: survey(cwd) };
  });
  assert.deepEqual(packaged, native);
  assert.equal(packaged.status, status, packaged.stderr);
  return packaged;
}

test("npx finds the command", () => {
  fs.writeFileSync(`${home}/a.wgsl`, BROKEN);
  const { status, stdout } = run("npx", ["--offline", "shadelog", "analyze", "."], { cwd: home });
  assert.equal(status, 1);
  assert.match(stdout, /error\[barrier_uniformity\]/);
});

// The goal is 3 MB, which it does not meet. This keeps it from growing.
test("the module is at most 3.5 MB gzipped", () => {
  const { length } = gzipSync(fs.readFileSync(`${home}/node_modules/shadelog/dist/shadelog.wasm`));
  assert.ok(length <= 3.5e6, `${length} bytes`);
});

for (const format of ["human", "short", "json", "sarif", "github"]) {
  test(`every fixture of the repository, as ${format}`, () => {
    const paths = ["examples", "tests", "--enable", "all", "--rules", "examples/rules"];
    agree(2, ["analyze", ...paths, "--format", format], { cwd: REPOSITORY });
  });
}

test("standard input", () => {
  agree(1, ["analyze", "-", "--stdin-name", "é/a.wgsl"], { input: `\ufeff${BROKEN.replaceAll("\n", "\r\n")}` });
  agree(0, ["analyze", "-"], { input: SOUND + "// a comment\n".repeat(50_000) });
});

test("help and wrong usage", () => {
  agree(0, ["--version"]);
  agree(0, ["analyze", "--help"]);
  agree(2, []);
  agree(2, ["analyze", ".", "--fromat"]);
  agree(2, ["analyze", "a.wgsl", "--deny", "nothing"], { files: { "a.wgsl": SOUND } });
});

test("what cannot be read", () => {
  const files = { "a.wgsl": SOUND, "binary.wgsl": "\0", "big.wgsl": "" };
  const prepare = (cwd) => {
    fs.symlinkSync("loop.wgsl", `${cwd}/loop.wgsl`);
    fs.truncateSync(`${cwd}/big.wgsl`, (64 << 20) + 1);
  };
  const paths = ["absent.wgsl", "absent/../a.wgsl", "a.wgsl/b.wgsl", "loop.wgsl", `${"n".repeat(300)}.wgsl`];
  agree(2, ["analyze", ...paths, "binary.wgsl", "big.wgsl", "/dev/null"], { files, prepare });
});

test("a search heeds the configuration, and what git ignores here and everywhere", () => {
  const HOME = folder({ ".gitconfig": "[core]\n\texcludesFile = ~/ignored\n", ignored: "global.wgsl\n" });
  const shaders = ["found", "local", "global", "excluded", ".hidden"].map((name) => [`s/${name}.wgsl`, BROKEN]);
  const files = { ...Object.fromEntries(shaders), ".gitignore": "local.*", "shadelog.toml": 'exclude = ["excluded.*"]' };
  const { stderr } = agree(1, ["analyze", "."], { files, env: { HOME, GIT_CONFIG_GLOBAL: "" } });
  assert.match(stderr, /^Analysed 1 file/);
});

test("files are written through links, with their modes, or not at all", () => {
  const files = { "a.wgsl": BROKEN, "real.json": "" };
  const prepare = (cwd) => {
    fs.chmodSync(`${cwd}/real.json`, 0o660);
    fs.symlinkSync("real.json", `${cwd}/link.json`);
  };
  agree(0, ["analyze", ".", "--write-baseline", "link.json"], { files, prepare });
  agree(0, ["analyze", ".", "--write-baseline", "new/folder/b.json"], { files });
  agree(2, ["analyze", ".", "--write-baseline", "a.wgsl/b.json"], { files });
});

test("fixes are shown, or written in the file's own encoding", () => {
  const [shader, rules] = ["wgsl", "dl"].map((it) => fs.readFileSync(`${WEB}/playground/examples/lint.${it}`, "utf8"));
  const files = { "a.wgsl": Buffer.from(`\ufeff${shader}`, "utf16le"), "b.wgsl": shader, "lint.dl": rules };
  const args = ["analyze", "--rules", "lint.dl"];
  assert.match(agree(1, [...args, ".", "--diff"], { files }).stdout, /^\+.*\) \* \(/m);
  assert.match(agree(0, [...args, ".", "--fix"], { files }).stderr, /Fixed 2/);
  agree(0, [...args, "-", "--fix", "--unsafe-fixes"], { files, input: shader });
});

test("the other commands", () => {
  const files = { "a.wgsl": BROKEN, "p.dl": ".decl a(x: number) .input a .output a", "a.facts": "1\n2\n" };
  agree(0, ["init"], { files });
  agree(2, ["init"], { files: { "shadelog.toml": "" } });
  agree(0, ["explain", "a.wgsl", "--line", "3"], { files });
  agree(0, ["query", "a.wgsl", "builtin_call(at, name)"], { files });
  agree(0, ["facts", "a.wgsl", "-D", "out"], { files });
  agree(0, ["run", "p.dl"], { files });
  agree(0, ["rules", "workgroup_race"]);
  agree(0, ["test", "examples/rules"], { cwd: REPOSITORY });
});

test("--timings has a clock", () => {
  const { stderr } = run(PACKAGED, ["analyze", "-", "--timings"], { input: BROKEN });
  assert.match(stderr, /\d\.\d{3} {2}evaluate rules/);
});

test("a reader may go away, but a full disk is an error", () => {
  const cwd = folder({ "a.wgsl": BROKEN });
  for (const script of ['"$0" analyze . | true', '"$0" analyze . 2>&1 >/dev/full | grep error; exit ${PIPESTATUS[0]}']) {
    const [native, packaged] = [NATIVE, PACKAGED].map((program) => run("bash", ["-c", script, program], { cwd }));
    assert.deepEqual(packaged, native);
  }
});

test("input at and past the limits on depth", () => {
  const sum = (terms) => `fn f(x: f32) -> f32 { return x${" + x".repeat(terms)}; }`;
  const blocks = (depth) => `fn f() {${"{".repeat(depth)}${"}".repeat(depth)}}`;
  const chain = (length, tail) =>
    Array.from({ length }, (_, at) => `const c${at} = c${at + 1}${tail};\n`).join("") + `const c${length} = 1;`;
  const cases = [[1, sum(9_900)], [2, sum(100_000)], [1, blocks(500)], [2, blocks(100_000)]];
  cases.push([0, chain(49_000, " + 1")], [2, chain(60_000, "")], [2, chain(30, " + 1".repeat(9_000))]);
  for (const [status, input] of cases) agree(status, ["analyze", "-", "--format", "short"], { input });
});
