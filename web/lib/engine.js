// Loads the WebAssembly module, and calls it.

import glue from "../dist/glue.js";

/** An instance never gives memory back, so one that has grown past this is let go. */
const MOST_KEPT_BYTES = 256 << 20;

/** The engine has stopped a call, which leaves its instance unusable. */
export class Halt extends Error {
  constructor(cause) {
    const isTrap = cause instanceof WebAssembly.RuntimeError;
    super(
      isTrap
        ? "shadelog ran out of memory, or failed, on this input"
        : "the input nests too deeply for the stack of this JavaScript engine",
      { cause },
    );
    this.help = isTrap
      ? "WebAssembly has 4 GiB at most; if the native `shadelog` fails too, this is a bug"
      : "the `shadelog` command has a larger stack";
  }

  /** As the command prints an error. */
  get text() {
    return `error: ${this.message}\n  help: ${this.help}\n`;
  }
}

let compiled;

/** The compiled module. After a failure, the next call tries again. */
export function compile() {
  return (compiled ??= load().catch((error) => {
    compiled = undefined;
    throw error;
  }));
}

async function load() {
  const url = new URL("../dist/shadelog.wasm", import.meta.url);
  if (url.protocol === "file:" && globalThis.process) {
    return WebAssembly.compile(process.getBuiltinModule("fs").readFileSync(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** A promise of the instance for the next call. */
let next;

/**
 * Gives `work` the exports of `module`, which reach files and streams through `machine`.
 * @param {import("./machine").Machine} machine
 */
export async function call(module, machine, work) {
  const instance = (next ??= instantiate(module));
  const { exports, memory, current } = await instance;
  // Another call has used it up meanwhile.
  if (instance !== next) return call(module, machine, work);
  Object.assign(current, machine);
  try {
    return work(exports);
  } catch (error) {
    // Firefox has a class of its own for a full stack.
    if (!["RuntimeError", "RangeError", "InternalError"].includes(error.name)) throw error;
    next = undefined;
    throw new Halt(error);
  } finally {
    if (memory.buffer.byteLength > MOST_KEPT_BYTES) next = undefined;
  }
}

async function instantiate(module) {
  const current = {};
  const exports = glue(current);
  const { memory } = await exports({ module_or_path: module });
  return { exports, memory, current };
}
