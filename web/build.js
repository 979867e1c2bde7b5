// Builds dist/: the WebAssembly module, its glue and the licences.

import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";

const TARGET = "wasm32-unknown-unknown";
const options = { cwd: import.meta.dirname, stdio: ["ignore", "pipe", "inherit"], encoding: "utf8" };
const cargo = (...words) => execFileSync("cargo", words, options);

const { target_directory } = JSON.parse(cargo("metadata", "--no-deps", "--format-version=1"));
const module = `${target_directory}/${TARGET}/wasm/shadelog_web.wasm`;
cargo("build", "--locked", "--profile", "wasm", "--lib", "--target", TARGET);
cargo("run", "--locked", "--bin", "bind", module, "dist");
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  copyFileSync(new URL(`../${name}`, import.meta.url), new URL(`dist/${name}`, import.meta.url));
}
