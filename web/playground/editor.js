// An editor for one file.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const relight = StateEffect.define();
const lit = StateField.define({
  create: () => Decoration.none,
  update: (marks, change) =>
    change.effects.find((it) => it.is(relight))?.value ?? (change.docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
});

/** Places are those of shadelog's reports. Each method passes over those in other files. */
export class Editor {
  #file;
  #view;

  constructor(parent, file, language, onChange) {
    this.#file = file;
    this.#view = new EditorView({
      parent,
      extensions: [
        [language, syntaxHighlighting(classHighlighter), lit],
        [lineNumbers(), highlightSpecialChars(), history(), bracketMatching()],
        // Tab is left unbound, so that it moves the focus.
        keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
        EditorView.contentAttributes.of({ "aria-labelledby": `${parent.id}-title` }),
        EditorView.updateListener.of((update) => update.docChanged && onChange()),
      ],
    });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  set text(insert) {
    this.#change({ from: 0, to: this.#view.state.doc.length, insert });
  }

  focus() {
    this.#view.focus();
  }

  underline(diagnostics) {
    const marks = this.#own(diagnostics).map((it) => ({
      ...this.#range(it),
      severity: it.severity,
      message: it.message,
      source: it.rule,
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  /** Lights up `places`, and nothing else. */
  light(places) {
    const ranges = this.#own(places).map((it) => this.#range(it));
    const marks = ranges.filter(({ from, to }) => from < to);
    const mark = ({ from, to }) => Decoration.mark({ class: "lit" }).range(from, to);
    this.#view.dispatch({ effects: relight.of(Decoration.set(marks.map(mark), true)) });
    if (ranges.length === 0) return;
    // Only the editor scrolls, or the page would move under the pointer.
    const [{ top, bottom }, box] = [this.#view.lineBlockAt(ranges[0].from), this.#view.scrollDOM];
    if (top < box.scrollTop || bottom > box.scrollTop + box.clientHeight) box.scrollTop = top - box.clientHeight / 2;
  }

  apply(edits) {
    this.#change(this.#changes(edits));
  }

  /** The lines that `edits` would remove and add, for each run of lines that they touch. */
  preview(edits) {
    const { state } = this.#view;
    const changes = state.changes(this.#changes(edits));
    const [before, after, runs] = [state.doc, changes.apply(state.doc), []];
    changes.iterChangedRanges((fromOld, toOld, fromNew, toNew) => {
      const [from, last] = [before.lineAt(fromOld).from, runs.at(-1)];
      const ends = { toOld: before.lineAt(toOld).to, toNew: after.lineAt(toNew).to };
      if (last && from <= last.toOld) Object.assign(last, ends);
      else runs.push({ fromOld: from, fromNew: after.lineAt(fromNew).from, ...ends });
    });
    return runs.map(({ fromOld, toOld, fromNew, toNew }) => {
      const removed = before.sliceString(fromOld, toOld).split("\n");
      const added = after.sliceString(fromNew, toNew).split("\n");
      while (removed.length > 0 && removed[0] === added[0]) [removed.shift(), added.shift()];
      while (removed.length > 0 && removed.at(-1) === added.at(-1)) [removed.pop(), added.pop()];
      return { removed, added };
    });
  }

  #change(changes) {
    this.#view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  #changes(edits) {
    return this.#own(edits).map((edit) => ({ ...this.#range(edit), insert: edit.text }));
  }

  #own(places) {
    return places.filter((place) => place?.file === this.#file && place.line);
  }

  /** A place with no column is its whole line. */
  #range({ line, column = 1, end_line = line, end_column = Infinity }) {
    return { from: this.#offset(line, column), to: this.#offset(end_line, end_column) };
  }

  /** shadelog counts code points and skips a byte-order mark. The editor counts UTF-16 units. */
  #offset(line, column) {
    const { doc } = this.#view.state;
    if (line > doc.lines) return doc.length;
    const { from, text } = doc.line(line);
    const skipped = line === 1 && text.startsWith("\ufeff") ? 1 : 0;
    return from + [...text].slice(0, column - 1 + skipped).join("").length;
  }
}
