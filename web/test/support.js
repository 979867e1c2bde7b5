// What the tests share: the package as a user installs it, the native program and a browser.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import paths from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const WEB = paths.dirname(import.meta.dirname);
export const REPOSITORY = paths.dirname(WEB);
export const NATIVE = paths.resolve(process.env.SHADELOG ?? `${REPOSITORY}/target/release/shadelog`);

/** A shader with one error, on line 3. */
export const BROKEN = `@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) lane: u32) {
    if lane == 0u { workgroupBarrier(); }
}
`;
export const SOUND = BROKEN.replace("if lane == 0u { workgroupBarrier(); }", "_ = lane;");

const scratch = fs.realpathSync(fs.mkdtempSync(paths.join(tmpdir(), "shadelog-")));
after(() => fs.rmSync(scratch, { recursive: true }));

/** A new folder with `files`, by path. */
export function folder(files = {}, parent = scratch) {
  const made = fs.mkdtempSync(`${parent}/`);
  for (const [path, contents] of Object.entries(files)) {
    fs.mkdirSync(paths.dirname(`${made}/${path}`), { recursive: true });
    fs.writeFileSync(`${made}/${path}`, contents);
  }
  return made;
}

/** A folder that was empty until the output of `npm pack` was installed in it. */
export function install() {
  const [packed, home] = [folder(), folder()];
  const npm = (cwd, ...args) => execFileSync("npm", [...args, "--loglevel=error"], { cwd, encoding: "utf8" });
  const name = npm(WEB, "pack", "--ignore-scripts", "--pack-destination", packed).trim();
  npm(home, "install", "--prefix", ".", "--offline", "--no-audit", `${packed}/${name}`);
  return home;
}

/** The `chromium` on the path, or that of `CHROMIUM`. */
export async function launch() {
  const onPath = process.env.PATH.split(paths.delimiter).map((at) => paths.join(at, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => fs.existsSync(path));
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  after(() => browser.close());
  return browser;
}
