// The page's state as the fragment of a link: JSON, deflated, in base64url.

/** A short link can inflate to far more than anyone types. */
const MOST_BYTES = 4 << 20;

export async function pack(state) {
  const deflated = new Blob([JSON.stringify(state)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Rejects if `fragment` is not what `pack` gives. */
export async function unpack(fragment) {
  const bytes = Uint8Array.from(atob(fragment.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  let total = 0;
  const limit = new TransformStream({
    transform(chunk, out) {
      if ((total += chunk.length) > MOST_BYTES) throw new Error("too large");
      out.enqueue(chunk);
    },
  });
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
  const { shader, rules, query, opened } = await new Response(inflated).json();
  if ([shader, rules, query].some((it) => typeof it !== "string")) throw new Error("not a state");
  return { shader, rules, query, opened: Number.isInteger(opened) ? opened : undefined };
}
