// The files of the machine that Node runs on. This follows native/src/os, messages included.

import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { homedir } from "node:os";
import paths from "node:path";
import { getSystemErrorMap } from "node:util";

const IS_WINDOWS = process.platform === "win32";

/** Where libuv's words are not those of the C library. */
const WORDS = {
  EEXIST: "File exists",
  EIO: "Input/output error",
  EISDIR: "Is a directory",
  ELOOP: "Too many levels of symbolic links",
  ENAMETOOLONG: "File name too long",
};

/** A failure of the system, in the words that Rust has for it. */
export function describe({ code, errno, message }) {
  const words = WORDS[code] ?? getSystemErrorMap().get(errno)?.[1];
  return words ? `${words[0].toUpperCase()}${words.slice(1)} (os error ${-errno})` : message;
}

/** `work`, with its failures so worded. */
export const worded =
  (work) =>
  (...values) => {
    try {
      return work(...values);
    } catch (error) {
      throw new Error(describe(error));
    }
  };

/** The files around the working folder `cwd`. No listing has the folders in `hidden`. */
export function disk(cwd, hidden) {
  // Unlike `resolve`, this leaves `..` for the system to judge.
  const at = (path) => (paths.isAbsolute(path) ? outward(path) : `${cwd}/${path}`);
  return {
    realPath(path) {
      try {
        return inward(fs.realpathSync.native(at(path)));
      } catch {
        return inward(at(path)).replace(/\/(\.?\/)+/g, "/");
      }
    },
    stat: worded((path) => {
      const stats = fs.statSync(path && at(path));
      return { kind: kind(stats), size: stats.size };
    }),
    read: worded((path, most) => read(at(path), most)),
    list: worded((folder) =>
      fs
        .readdirSync(at(folder), { withFileTypes: true })
        .filter((entry) => !(entry.isDirectory() && hidden.includes(paths.join(at(folder), entry.name))))
        .map((entry) => ({ name: entry.name, kind: kind(entry) })),
    ),
    stage: worded((path, bytes) => stage(at(path), bytes)),
    userIgnoreFile: () => inward(userIgnoreFile()),
  };
}

// The module knows only paths like those of POSIX, so `C:\a` is `/C:/a` to it.
const inward = (path) => (IS_WINDOWS ? path.replaceAll("\\", "/").replace(/^\w:/, "/$&") : path);
const outward = (path) => (IS_WINDOWS ? path.replace(/^\/(\w:)\/?/, "$1/") : path);

function kind(item) {
  if (item.isFile()) return "file";
  if (item.isDirectory()) return "folder";
  return item.isSymbolicLink() ? "link" : "special";
}

function read(path, most) {
  const file = fs.openSync(path);
  try {
    if (fs.fstatSync(file).size <= most) return fs.readFileSync(file);
    const bytes = new Uint8Array(most);
    return bytes.subarray(0, fs.readSync(file, bytes));
  } finally {
    fs.closeSync(file);
  }
}

function stage(path, bytes) {
  const replaced = fs.existsSync(path) && fs.statSync(path);
  // A device or a pipe is written to, and a link is followed. None is replaced.
  if (replaced && !replaced.isFile()) {
    fs.writeFileSync(path, bytes);
    return { commit() {}, discard() {} };
  }
  if (replaced) path = fs.realpathSync.native(path);
  const folder = paths.dirname(path);
  if (!fs.existsSync(folder)) fs.mkdirSync(folder, { recursive: true });
  const draft = `${folder}/.tmp${randomUUID()}`;
  const discard = () => fs.existsSync(draft) && fs.rmSync(draft);
  try {
    fs.writeFileSync(draft, bytes, { flag: "wx", mode: replaced ? replaced.mode : 0o666 });
    if (replaced) fs.chmodSync(draft, replaced.mode);
  } catch (error) {
    discard();
    throw error;
  }
  return { commit: worded((replace) => (replace ? fs.renameSync : fs.linkSync)(draft, path)), discard };
}

/** `core.excludesFile` from the first of git's configuration files that sets it, or else its default. */
function userIgnoreFile() {
  const { GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM, XDG_CONFIG_HOME } = process.env;
  const git = `${XDG_CONFIG_HOME || `${homedir()}/.config`}/git`;
  for (const file of [GIT_CONFIG_GLOBAL, `${homedir()}/.gitconfig`, `${git}/config`, GIT_CONFIG_SYSTEM || "/etc/gitconfig"]) {
    try {
      const setting = /^\s*excludesfile\s*=\s*"?\s*(\S+?)\s*"?\s*$/im.exec(fs.readFileSync(file, "utf8"));
      if (setting) return setting[1].replace(/^~(?=\/|$)/, homedir);
    } catch {
      // Few machines have them all.
    }
  }
  return `${git}/ignore`;
}
