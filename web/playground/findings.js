// The list of findings, with their chains and fixes.

import { count, element, lighting, prose, remark } from "./dom.js";
import { SHADER } from "./languages.js";

const MOST_FINDINGS = 200;
const MOST_NOTES = 50;

export function summary(diagnostics) {
  const tally = ([severity, noun]) => {
    const number = diagnostics.filter((it) => it.severity === severity).length;
    return number > 0 ? [count(number, noun)] : [];
  };
  const nouns = { error: "error", warning: "warning", info: "info message" };
  return Object.entries(nouns).flatMap(tally).join(", ") || "No findings";
}

/** The list's items. `actions` has `light(places)`, `open(index)`, `preview(edits)` and `apply(edits)`. */
export function items(diagnostics, actions) {
  const shown = diagnostics.slice(0, MOST_FINDINGS).map((it, index) => item(it, index, actions));
  const rest = diagnostics.length - shown.length;
  return rest > 0 ? [...shown, element("li", {}, remark(`… and ${count(rest, "more finding")}`))] : shown;
}

function item(finding, index, actions) {
  const { severity, rule, message, help, notes, omitted_notes = 0, fixes = [] } = finding;
  const note = (it) => element("li", {}, placed(it, actions, {}, prose(it.message)));
  const unshown = Math.max(notes.length - MOST_NOTES, 0) + omitted_notes;
  const head = [element("b", { class: severity }, `${severity}[${rule}]`), " ", ...prose(message)];
  return element(
    "li",
    {},
    placed(finding, actions, { class: "plain finding", onclick: () => actions.open(index) }, head),
    notes.length > 0 && element("ol", {}, notes.slice(0, MOST_NOTES).map(note)),
    unshown > 0 && element("p", { class: "faint" }, `… and ${count(unshown, "more step")}`),
    help && element("p", { class: "faint" }, "help: ", prose(help)),
    fixes.map((it) => fix(it, actions)),
  );
}

/** A button that lights up `place`, and ends with its address. */
function placed(place, { light }, attributes, children) {
  const file = place.file === SHADER ? "" : `${place.file}:`;
  const address = place.line && element("span", { class: "faint" }, ` ${file}${place.line}:${place.column}`);
  return element("button", { class: "plain", ...lighting(light, [place]), ...attributes }, children, address);
}

function fix({ title, safety, edits }, { light, preview, apply }) {
  const line = (kind, sign) => (text) => element("div", { class: kind }, `${sign} ${text}`);
  const run = ({ removed, added }) => [...removed.map(line("removed", "-")), ...added.map(line("added", "+"))];
  return element(
    "div",
    { class: "fix" },
    element("button", { ...lighting(light, edits), onclick: () => apply(edits) }, "Fix: ", prose(title)),
    safety === "unsafe" && element("span", { class: "faint" }, " may change the meaning"),
    element("pre", {}, preview(edits).flatMap(run)),
  );
}
