// Joins the editors, the analyst and the panels.

import { Analyst } from "./analyst.js";
import { table } from "./answers.js";
import { count, element, refusal, remark } from "./dom.js";
import { Editor } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { items, summary } from "./findings.js";
import { RULES, SHADER, datalog, wgsl } from "./languages.js";
import { pack, unpack } from "./link.js";
import { tree } from "./proof.js";

/** A pause in typing. */
const PAUSE_MS = 150;

const $ = (id) => document.getElementById(id);
const analyst = new Analyst();
const shader = new Editor($("shader"), SHADER, wgsl, edited);
const rules = new Editor($("rules"), RULES, datalog, edited);

/** The findings of the present texts, or nothing while those are being analysed. */
let diagnostics;
/** The index of the finding whose proof is shown, if any. */
let opened;
let checkTimer, queryTimer;

const state = () => ({ shader: shader.text, rules: rules.text, query: $("query").value, opened });
const ask = (name, more, done, options) => analyst.ask(name, [shader.text, ...more, { rules: rules.text, ...options }], done);
const light = (places) => diagnostics && [shader, rules].forEach((editor) => editor.light(places));

function edited() {
  diagnostics = undefined;
  $("findings").ariaBusy = "true";
  $("example").value = "";
  $("notice").textContent = "";
  analyst.cancel("check", "fix", "prove", "query");
  clearTimeout(checkTimer);
  checkTimer = setTimeout(check, PAUSE_MS);
}

function check() {
  save();
  $("summary").textContent = "Analysing…";
  ask("check", [], ({ value, error }) => {
    diagnostics = value?.diagnostics ?? [];
    for (const editor of [shader, rules]) editor.underline(diagnostics);
    const actions = { light, open: (index) => open(index, true), preview: (edits) => shader.preview(edits), apply };
    $("findings").replaceChildren(...(error ? [element("li", {}, refusal(error))] : items(diagnostics, actions)));
    $("findings").ariaBusy = "false";
    $("summary").textContent = error ? "Not analysed" : summary(diagnostics);
    $("fix-all").hidden = !diagnostics.some((it) => it.fixes);
    open(opened, false);
    if (error) $("answers").replaceChildren();
    else query();
  });
}

/** Shows the proof of the finding `index`, if there is one. */
function open(index, takesFocus) {
  if (!diagnostics) return;
  const finding = diagnostics[index];
  opened = finding && index;
  save();
  $("findings").querySelectorAll(".finding").forEach((it, at) => (it.ariaCurrent = String(at === opened)));
  $("proved").textContent = finding?.rule ?? "";
  if (!finding) return $("proof").replaceChildren(remark("Choose a finding to see why it holds."));
  ask("prove", [finding], ({ value, error }) => {
    const none = () => remark("No rule derived this, so it has no proof.");
    $("proof").replaceChildren(error ? refusal(error) : value.roots.length > 0 ? tree(value, light) : none());
    if (takesFocus) $("proof").querySelector('[role="treeitem"]')?.focus();
  });
}

function query() {
  save();
  analyst.cancel("query");
  const body = $("query").value;
  if (!body.trim()) return $("answers").replaceChildren();
  ask("query", [body], ({ value, error }) => $("answers").replaceChildren(...(error ? [refusal(error)] : table(value, light))));
}

function apply(edits) {
  if (!diagnostics) return;
  shader.apply(edits);
  // The button is about to go, and undo is at hand there.
  shader.focus();
}

function fixAll() {
  const done = ({ value, error }) => {
    if (value?.fixed > 0) [(shader.text = value.text), shader.focus()];
    $("notice").textContent = error ?? `Fixed ${count(value.fixed, "finding")}${value.done ? "" : " so far"}.`;
  };
  ask("fix", [], done, { unsafe: true });
}

/** The link whose state the page has. */
let saved = Promise.resolve();
function save() {
  return (saved = saved.then(async () => history.replaceState(null, "", `#${await pack(state())}`)).catch(() => {}));
}

function load(given, example = "") {
  [shader.text, rules.text, $("query").value, opened] = [given.shader, given.rules, given.query, given.opened];
  edited();
  $("example").value = example;
}

async function follow() {
  const [first] = Object.keys(EXAMPLES);
  const fragment = location.hash.slice(1);
  const given = fragment && (await unpack(fragment).catch(() => undefined));
  if (given) return load(given);
  load(EXAMPLES[first], first);
  if (fragment) $("notice").textContent = "That link is damaged or too large, so this is an example instead.";
}

async function share() {
  await save();
  const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
  $("notice").textContent = copied ? "Copied." : "Copy the link from the address bar.";
}

$("example").append(new Option("Your own", ""), ...Object.keys(EXAMPLES).map((name) => new Option(name)));
$("example").options[0].hidden = true;
$("example").onchange = ({ target: { value } }) => load(EXAMPLES[value], value);
$("query").oninput = () => [clearTimeout(queryTimer), (queryTimer = setTimeout(query, PAUSE_MS))];
$("fix-all").onclick = fixAll;
$("share").onclick = share;
onhashchange = follow;
follow();
