/**
 * All that the WebAssembly module asks of its surroundings. Paths have `/` between their parts.
 * A failure is an `Error`, whose `message` is shown.
 */
export interface Machine {
  /** `path` made absolute and, if it exists, free of links and `..`. */
  realPath(path: string): string;
  /** What is at `path`, after any links. */
  stat(path: string): { kind: Kind; size: number };
  /** The bytes of a file, but no more than `most`. */
  read(path: string, most: number): Uint8Array;
  /** What a folder holds, before any link is followed. */
  list(folder: string): { name: string; kind: Kind }[];
  /** The file of the patterns that the user has git ignore everywhere. */
  userIgnoreFile(): string | undefined;
  /** Takes bytes for standard output (1) or error (2). They are valid only during the call. */
  write(stream: 1 | 2, bytes: Uint8Array): void;
}

/** What commands ask besides. */
export interface CommandMachine extends Machine {
  /** Writes `bytes` beside `path`, to be moved there or removed. */
  stage(path: string, bytes: Uint8Array): { commit(replace: boolean): void; discard(): void };
  /** Reads some of standard input, and says how much. */
  readInput(into: Uint8Array): number;
  isTerminal(stream: 1 | 2): boolean;
  variable(name: string): string | undefined;
}

type Kind = "file" | "folder" | "link" | "special";
