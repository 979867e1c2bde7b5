// Builds elements. Strings only ever become text nodes, so no input can become markup.

/** An element. A key of `attributes` that starts with `on` is a listener. */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) made.addEventListener(key.slice(2), value);
    else made.setAttribute(key, value);
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}

/** A message, with what it has between backquotes as code. */
export function prose(text) {
  return text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/** The listeners that light up `places` while an element is pointed at or focused. */
export function lighting(light, places) {
  return { onpointerenter: () => light(places), onfocus: () => light(places) };
}

export const remark = (text) => element("p", { class: "remark faint" }, text);
export const refusal = (text) => element("pre", { class: "remark error" }, text);
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
