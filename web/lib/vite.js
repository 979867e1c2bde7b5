// The Vite plugin. vite.d.ts describes it.

import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { command } from "./command.js";

/** An editor's save is often several events. */
const SETTLE_MS = 50;

export default function shadelog({ paths = ["."], args = [], overlay = "warning" } = {}) {
  let config;

  /** What `shadelog analyze` prints in `format`, and its exit status. */
  async function analyze(format) {
    const cwd = realpathSync.native(config.root);
    const chunks = { 1: [], 2: [] };
    const status = await command(["analyze", "--format", format, ...args, "--", ...paths], {
      cwd,
      // An earlier build holds copies of the shaders.
      hidden: [resolve(cwd, config.build.outDir)],
      write: (stream, bytes) => chunks[stream].push(bytes),
    });
    const [out, aside] = [1, 2].map((stream) => Buffer.concat(chunks[stream]).toString());
    return { status, out, aside };
  }

  /** The report for people, and the worst finding. Nothing if there is nothing to say. */
  async function findings() {
    const { status, out, aside } = await analyze("json");
    const diagnostics = out ? JSON.parse(out).diagnostics : [];
    if (diagnostics.length === 0 && !aside) return undefined;
    const worst = ["error", "warning"].flatMap((level) => diagnostics.filter((it) => it.severity === level))[0];
    const report = await analyze("human");
    return { failed: status !== 0, worst, text: (report.out + report.aside).trimEnd() };
  }

  function overlaid({ failed, worst, text }) {
    if (!failed && !(worst && overlay === "warning")) return undefined;
    const message = worst ? `${worst.severity}[${worst.rule}]: ${worst.message}` : "the analysis failed";
    const loc = worst?.line && { file: resolve(config.root, worst.file), line: worst.line, column: worst.column };
    return { type: "error", err: { plugin: "shadelog", message, stack: text, ...(loc && { loc }) } };
  }

  return {
    name: "shadelog",

    configResolved(resolved) {
      config = resolved;
    },

    async buildStart() {
      if (config.command !== "build") return;
      const found = await findings();
      if (found?.failed) this.error(`\n${found.text}`);
      if (found) this.warn(`\n${found.text}`);
    },

    configureServer({ ws, watcher }) {
      let [shown, printed, isDue, queue] = [undefined, undefined, false, Promise.resolve()];
      async function update() {
        await setTimeout(SETTLE_MS);
        isDue = false;
        const found = await findings();
        if (found && found.text !== printed) config.logger[found.failed ? "error" : "warn"](found.text);
        const wasShown = shown;
        [shown, printed] = [found && overlaid(found), found?.text];
        // Any update takes the overlay away.
        if (shown || wasShown) ws.send(shown ?? { type: "update", updates: [] });
      }
      // Shaders also live in programs, and depend on rules and configuration, so any change counts.
      function schedule() {
        if (isDue) return;
        isDue = true;
        queue = queue.then(update).catch((error) => config.logger.error(`shadelog: ${error.message}`));
      }
      watcher.add(paths.map((path) => resolve(config.root, path)));
      watcher.on("all", schedule);
      ws.on("connection", (socket) => shown && socket.send(JSON.stringify(shown)));
      schedule();
    },
  };
}
