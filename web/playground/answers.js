// The answers to a query, as a table.

import { count, element, lighting, remark } from "./dom.js";

const MOST_ROWS = 200;

export function table({ columns, rows }, light) {
  if (columns.length === 0) return [remark(String(rows.length > 0))];
  if (rows.length === 0) return [remark("No rows")];
  const cell = (value) => {
    if (typeof value !== "object") return String(value);
    if (!value.line) return value.text;
    const address = element("span", { class: "faint" }, ` ${value.line}:${value.column}`);
    return element("button", { class: "plain node", ...lighting(light, [value]) }, value.text, address);
  };
  const line = (tag, cells) => element("tr", {}, cells.map((it) => element(tag, {}, it)));
  const body = rows.slice(0, MOST_ROWS).map((row) => line("td", row.map(cell)));
  const made = element("table", {}, line("th", columns), body);
  return rows.length > MOST_ROWS ? [made, remark(`… and ${count(rows.length - MOST_ROWS, "more row")}`)] : [made];
}
