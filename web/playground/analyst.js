// Makes one call at a time in a worker, and replaces the worker if a call takes too long.

const LIMIT_SECONDS = 10;
/** How long a call may go on once its answer is no longer wanted. */
const GRACE_MS = 300;

export class Analyst {
  #worker;
  /** The latest request for each function that has yet to start. */
  #waiting = new Map();
  #running;
  #timer;

  /** Calls `name` of the package. `done` gets `{ value }` or `{ error }`, unless it is asked again first. */
  ask(name, args, done) {
    this.cancel(name);
    this.#waiting.set(name, { name, args, done });
    this.#next();
  }

  /** Drops any requests for `names`. */
  cancel(...names) {
    for (const name of names) this.#waiting.delete(name);
    if (!names.includes(this.#running?.name) || !this.#running.done) return;
    this.#running.done = undefined;
    if (this.#timer) this.#watch();
  }

  #next() {
    if (this.#running || this.#waiting.size === 0) return;
    [this.#running] = this.#waiting.values();
    const { name, args } = this.#running;
    this.#waiting.delete(name);
    this.#worker ??= Object.assign(new Worker(new URL("./worker.js", import.meta.url), { type: "module" }), {
      onmessage: ({ data }) => (data === "started" ? this.#watch() : this.#finish(data)),
      onerror: () => this.#stop("The analyser could not be loaded."),
    });
    this.#worker.postMessage({ name, args });
  }

  #watch() {
    clearTimeout(this.#timer);
    const stop = () => this.#stop(`Stopped after ${LIMIT_SECONDS} seconds. A rule may be endless.`);
    this.#timer = setTimeout(stop, this.#running.done ? LIMIT_SECONDS * 1000 : GRACE_MS);
  }

  #stop(error) {
    this.#worker.terminate();
    this.#worker = undefined;
    this.#finish({ error });
  }

  #finish(outcome) {
    clearTimeout(this.#timer);
    const done = this.#running?.done;
    this.#running = this.#timer = undefined;
    done?.(outcome);
    this.#next();
  }
}
