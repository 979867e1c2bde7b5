// A proof as a tree. Its rows are siblings, made as they are opened: a proof can be very deep, and shares its steps.

import { element } from "./dom.js";

/** The rows that are open at first. */
const FIRST_ROWS = 40;
/** The characters of a value that are shown. A lint's columns can be whole sentences. */
const WIDEST = 32;

function word(cell) {
  if (typeof cell !== "string") return element("span", { class: "node" }, cell.text);
  const characters = [...cell];
  return characters.length > WIDEST ? element("span", { title: cell }, characters.slice(0, WIDEST).join(""), "…") : cell;
}

export function tree({ roots, steps }, light) {
  const list = element("div", { role: "tree", "aria-label": "Proof", onkeydown });
  const level = (row) => Number(row?.ariaLevel ?? 0);
  const stepOf = new WeakMap();

  function makeRow(number, depth) {
    const step = steps[number];
    const { relation, cells, reason, rule, premises } = step;
    const nodes = cells.filter((cell) => typeof cell !== "string");
    const words = cells.map(word);
    const row = element(
      "div",
      {
        role: "treeitem",
        tabindex: -1,
        "aria-level": depth,
        ...(premises?.length > 0 && { "aria-expanded": false }),
        style: `--level: ${depth}`,
        onpointerenter: () => light([...nodes, rule]),
        onfocus: () => [select(row), light([...nodes, rule])],
        ondblclick: () => toggle(row),
      },
      element("span", { class: "twisty", onclick: () => toggle(row), ondblclick: (event) => event.stopPropagation() }),
      `${relation}(`,
      words.flatMap((it, index) => [index > 0 && ", ", it]),
      ")",
      element("span", { class: "faint" }, `  ← ${reason}${premises ? "" : " …"}`),
    );
    stepOf.set(row, step);
    return row;
  }

  function select(row) {
    for (const other of list.querySelectorAll('[tabindex="0"]')) Object.assign(other, { tabIndex: -1, ariaSelected: null });
    Object.assign(row, { tabIndex: 0, ariaSelected: "true" });
  }

  function toggle(row) {
    if (row.ariaExpanded === "false") {
      row.after(...stepOf.get(row).premises.map((premise) => makeRow(premise, level(row) + 1)));
      row.ariaExpanded = "true";
    } else if (row.ariaExpanded === "true") {
      while (level(row.nextSibling) > level(row)) row.nextSibling.remove();
      row.ariaExpanded = "false";
    }
  }

  function parent(row) {
    let above = row;
    while (above && level(above) >= level(row)) above = above.previousSibling;
    return above;
  }

  function onkeydown(event) {
    const row = event.target;
    const isOpen = row.ariaExpanded === "true";
    const action = {
      ArrowDown: () => row.nextSibling?.focus(),
      ArrowUp: () => row.previousSibling?.focus(),
      ArrowRight: () => (isOpen ? row.nextSibling.focus() : toggle(row)),
      ArrowLeft: () => (isOpen ? toggle(row) : parent(row)?.focus()),
      Home: () => list.firstChild.focus(),
      End: () => list.lastChild.focus(),
      Enter: () => toggle(row),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  list.append(...roots.map((root) => makeRow(root, 1)));
  const opened = new Set();
  for (let row = list.firstChild; row && list.childElementCount < FIRST_ROWS; row = row.nextSibling) {
    if (!opened.has(stepOf.get(row))) toggle(row);
    opened.add(stepOf.get(row));
  }
  list.firstChild.tabIndex = 0;
  return list;
}
