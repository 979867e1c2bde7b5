/** A text, or the bytes of a file. */
export type Contents = string | Uint8Array;

/** What surrounds a shader. Nothing is read from a disk or the network. */
export interface Options {
  /** The shader's name and its place among `files`. The extension gives the format. Default `shader.wgsl`. */
  path?: string;
  /** The text of a rule file, which is then called `rules.dl`, or several by path. */
  rules?: string | Record<string, Contents>;
  /** The text of a `shadelog.toml`. */
  config?: string;
  /** Whatever the shader or the configuration refers to, by path. */
  files?: Record<string, Contents>;
}

/** Analyses a shader as `shadelog analyze` does. Mistakes in it, its rules or its configuration are diagnostics. */
export function check(source: Contents, options?: Options): Promise<Report>;

/** Applies the safe fixes, or all of them, as `shadelog analyze --fix` does. Each is checked by analysing its result. */
export function fix(source: string, options?: Options & { unsafe?: boolean }): Promise<Fixed>;

/** The proof of a diagnostic that `check` gave for the same arguments. It has no roots if no rule derived that. */
export function prove(source: Contents, diagnostic: Diagnostic, options?: Options): Promise<Proof>;

/** The rows that satisfy a rule body, such as `builtin_call(at, name)`. Rejects with the text of any mistake. */
export function query(source: Contents, body: string, options?: Options): Promise<Answers>;

export interface Report {
  /** Whether no diagnostic is an error. */
  ok: boolean;
  /** As in `shadelog analyze --format json`, with any warnings about the rules. */
  diagnostics: Diagnostic[];
  /** The same for people, with excerpts of the source. */
  text: string;
}

/** Lines and columns count from 1, columns in code points. What has no such place has `null`. */
export interface Place {
  file: string | null;
  line: number | null;
  column: number | null;
  /** With `end_column`, the place just past the end. */
  end_line: number | null;
  end_column: number | null;
  /** An item of naga IR, a SPIR-V id or a linked symbol. */
  entity: string | null;
}

export interface Diagnostic extends Place {
  /** The lint's name, or `invalid_input`. */
  rule: string;
  severity: "error" | "warning" | "info";
  message: string;
  help: string | null;
  /** The chain, from the finding back to its cause. */
  notes: Note[];
  /** How many notes are left out of the very middle of the chain. */
  omitted_notes?: number;
  /** Alternatives, best first. Unlike those that `fix` applies, they have not been checked. */
  fixes?: Fix[];
}

export interface Fix {
  title: string;
  /** A safe fix keeps the meaning. */
  safety: "safe" | "unsafe";
  /** In order, apart, and all in one file. */
  edits: { file: string; line: number; column: number; end_line: number; end_column: number; text: string }[];
}

export interface Fixed {
  text: string;
  /** How many findings were fixed. */
  fixed: number;
  /** False if a limit was reached before all fixes were tried. */
  done: boolean;
}

export interface Note extends Place {
  message: string;
}

/** Something in the shader, as a value in a row. */
export interface Node extends Place {
  id: number;
  text: string;
}

export interface Proof {
  /** The indices in `steps` of the finding's rows. */
  roots: number[];
  steps: Step[];
}

export interface Step {
  relation: string;
  /** Any value but a node is written as in a rule. */
  cells: (string | Node)[];
  /** Why the row holds, for people. */
  reason: string;
  /** `null` for a fact of the front end. */
  rule: { file: string; line: number } | null;
  /** Indices in `steps`, or `null` where they are left out, as for a `@[quiet]` relation. */
  premises: number[] | null;
}

export interface Answers {
  /** The query's variables. */
  columns: string[];
  rows: (number | string | Node)[][];
}
