function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(2).filter((child) => child != null && child !== false));
  return element;
}

/** An element. Children that are strings stay text; a function among the attributes is a listener. */
export const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const byId = (id) => document.getElementById(id);

export const classes = (...names) => names.filter(Boolean).join(" ");

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const signed = (number) => (number > 0 ? `+${number}` : `−${-number}`);

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

export const room = document.querySelector(".room");

/** Fill an element, unless it already holds just that. Focus, a running animation and a half-made tap all survive. */
export function fill(element, ...children) {
  const next = html("div", {}, ...children);
  if (next.innerHTML !== element.innerHTML) element.replaceChildren(...next.childNodes);
}

/** Storage can be full or switched off, and nothing kept in it is worth a failure. */
export function remember(storage, key, value) {
  try {
    if (value !== undefined) window[storage].setItem(key, JSON.stringify(value));
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null;
  }
}
