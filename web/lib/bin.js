#!/usr/bin/env node
// The `shadelog` command.

import { existsSync } from "node:fs";
import { command } from "./command.js";
import { describe } from "./disk.js";

const streams = { 1: process.stdout, 2: process.stderr };

// A reader that has gone away has seen enough. If standard error fails, there is nowhere to say so.
process.stderr.on("error", () => {});
process.stdout.on("error", (error) => {
  if (error.code === "EPIPE") return;
  process.stderr.write(`error: cannot write to standard output: ${describe(error)}\n`);
  process.exit(2);
});

const isWindowsPath = (word) => process.platform === "win32" && existsSync(word);
const args = process.argv.slice(2).map((word) => (isWindowsPath(word) ? word.replaceAll("\\", "/") : word));
process.exitCode = await command(args, {
  cwd: process.cwd(),
  write: (stream, bytes) => streams[stream].write(bytes),
  terminals: [1, 2].filter((stream) => streams[stream].isTTY),
});
