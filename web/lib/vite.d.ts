import type { Plugin } from "vite";

export interface Options {
  /** The files and folders to analyse, from Vite's root. Default `["."]`. */
  paths?: string[];
  /** Further options of `shadelog analyze`, such as `["--deny", "warnings"]`. */
  args?: string[];
  /** The least severity that opens the overlay. Default `"warning"`. */
  overlay?: "error" | "warning";
}

/** Shows findings in the overlay and the terminal as files change, and fails a build that has errors. */
export default function shadelog(options?: Options): Plugin;
