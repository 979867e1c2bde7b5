// The thread that command.js starts.

import { readSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { disk, worded } from "./disk.js";
import { Halt, call } from "./engine.js";

const { module, args, cwd, terminals, hidden } = workerData;

/** @type {import("./machine").CommandMachine} */
const machine = {
  ...disk(cwd, hidden),
  readInput: worded(readInput),
  write: (stream, bytes) => parentPort.postMessage({ stream, bytes: bytes.slice() }),
  isTerminal: (stream) => terminals.includes(stream),
  variable: (name) => process.env[name],
};

const status = await call(module, machine, ({ run }) => run(args)).catch((error) => {
  if (!(error instanceof Halt)) throw error;
  machine.write(2, new TextEncoder().encode(error.text));
  return 2;
});
parentPort.postMessage({ status });

function readInput(into) {
  for (;;) {
    try {
      return readSync(0, into);
    } catch (error) {
      if (error.code === "EOF") return 0;
      // Another process has made the pipe non-blocking, and it is empty for now.
      if (error.code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}
