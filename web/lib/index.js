// The calls about one shader, for Node and browsers. index.d.ts describes them.

import { Halt, call, compile } from "./engine.js";
import { inMemory } from "./memory.js";

const DEFAULT_PATH = "shader.wgsl";

export async function check(source, options = {}) {
  try {
    const [json, text] = await ask(source, options, (exports, ...shader) => exports.check(...shader));
    const { diagnostics } = JSON.parse(json);
    return { ok: diagnostics.every(({ severity }) => severity !== "error"), diagnostics, text };
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    const diagnostic = {
      rule: "invalid_input",
      severity: "error",
      message: error.message,
      help: error.help,
      file: options.path ?? DEFAULT_PATH,
      ...{ line: null, column: null, end_line: null, end_column: null, entity: null },
      notes: [],
    };
    return { ok: false, diagnostics: [diagnostic], text: error.text };
  }
}

export async function fix(source, { unsafe = false, ...options } = {}) {
  expect(isText(source), "the shader must be a string");
  const fixed = JSON.parse(await ask(source, options, (exports, ...shader) => exports.fix(...shader, unsafe)));
  const mark = source.startsWith("\ufeff") ? "\ufeff" : "";
  return fixed ? { ...fixed, text: mark + fixed.text } : { text: source, fixed: 0, done: true };
}

export async function prove(source, { rule, line, column }, options = {}) {
  const work = (exports, ...shader) => exports.prove(...shader, rule, line ?? 0, column ?? 0);
  return JSON.parse(await ask(source, options, work));
}

export async function query(source, body, options = {}) {
  expect(isText(body), "the query must be a string");
  return JSON.parse(await ask(source, options, (exports, ...shader) => exports.query(...shader, body)));
}

/** Gives `work` the exports, the shader's path and those of the rule files. */
async function ask(source, { path = DEFAULT_PATH, rules = {}, config, files = {}, ...others }, work) {
  if (isText(rules)) rules = { "rules.dl": rules };
  const [unknown] = Object.keys(others);
  expect(unknown === undefined, `there is no option \`${unknown}\``);
  expect(isContents(source), "the shader must be a string or a Uint8Array");
  expect(isText(path), "`path` must be a string");
  expect(isTable(rules), "`rules` must be the text of a rule file, or an object of such texts by path");
  expect(config === undefined || isText(config), "`config` must be the text of a shadelog.toml");
  expect(isTable(files), "`files` must be an object of strings or Uint8Arrays by path");

  const given = { ...files, ...rules, ...(config !== undefined && { "shadelog.toml": config }) };
  const machine = inMemory([...Object.entries(given), [path, source]]);
  return call(await compile(), machine, (exports) => work(exports, path, Object.keys(rules)));
}

const isText = (value) => typeof value === "string";
// Not `instanceof`, as test runners give their code classes of its own.
const is = (name, value) => Object.prototype.toString.call(value) === `[object ${name}]`;
const isContents = (value) => isText(value) || is("Uint8Array", value);
const isTable = (value) => is("Object", value) && Object.values(value).every(isContents);

function expect(condition, message) {
  if (!condition) throw new TypeError(message);
}
