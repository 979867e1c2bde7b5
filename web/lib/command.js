// Runs a command of `shadelog` on the disk, in Node.

import { Worker } from "node:worker_threads";
import { compile } from "./engine.js";

/** Enough for the deepest input within the limits. Pages that are not touched cost nothing. */
const STACK_MIB = 512;

/**
 * Runs `shadelog` with `args`, and gives its exit status. It has a thread of its own, as only that
 * can have a larger stack.
 * @param {string[]} args
 * @param {object} options
 * @param {(stream: 1 | 2, bytes: Uint8Array) => void} options.write Takes what it prints.
 * @param {string} options.cwd Its working folder.
 * @param {number[]} [options.terminals] The streams that go to a terminal.
 * @param {string[]} [options.hidden] The real paths of folders that no search enters.
 */
export async function command(args, { write, cwd, terminals = [], hidden = [] }) {
  const worker = new Worker(new URL("thread.js", import.meta.url), {
    workerData: { module: await compile(), args, cwd, terminals, hidden },
    resourceLimits: { stackSizeMb: STACK_MIB },
    execArgv: [],
  });
  return new Promise((resolve, reject) => {
    worker.on("message", ({ stream, bytes, status }) => (bytes ? write(stream, bytes) : resolve(status)));
    worker.on("error", reject);
  });
}
