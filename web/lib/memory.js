// A machine whose files are in memory.

/**
 * A machine with the files of `entries`, pairs of a path and its contents. `/` is its working folder.
 * @returns {import("./machine").Machine}
 */
export function inMemory(entries) {
  const files = new Map();
  const folders = new Map([["/", new Map()]]);
  for (const [path, contents] of entries) {
    const parts = split(path);
    files.set(join(parts), typeof contents === "string" ? new TextEncoder().encode(contents) : contents);
    parts.forEach((name, depth) => {
      const folder = join(parts.slice(0, depth));
      if (!folders.has(folder)) folders.set(folder, new Map());
      folders.get(folder).set(name, { name, kind: depth + 1 < parts.length ? "folder" : "file" });
    });
  }
  const realPath = (path) => join(split(path));
  const find = (table, path) => table.get(realPath(path)) ?? absent();
  return {
    realPath,
    stat: (path) =>
      folders.has(realPath(path)) ? { kind: "folder", size: 0 } : { kind: "file", size: find(files, path).length },
    read: (path, most) => find(files, path).subarray(0, most),
    list: (folder) => [...find(folders, folder).values()],
    userIgnoreFile: () => undefined,
    // Only a panic writes here.
    write: (_, bytes) => console.error(new TextDecoder().decode(bytes)),
  };
}

function split(path) {
  const parts = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts;
}

function join(parts) {
  return `/${parts.join("/")}`;
}

function absent() {
  throw new Error("it is not among the `files` that were given");
}
