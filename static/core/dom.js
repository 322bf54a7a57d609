// Builds and updates elements, and formats the words and numbers that go in them.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(2).filter((child) => child != null && child !== false));
  return element;
}

/** Create an element. String children are inserted as text, and a function attribute becomes an event listener. */
export const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const byId = (id) => document.getElementById(id);

export const classes = (...names) => names.filter(Boolean).join(" ");

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const signed = (number) => (number > 0 ? `+${number}` : `−${-number}`);

/** Join names as "A, B and C". */
export const joinWithAnd = (names) => new Intl.ListFormat("en-GB").format(names);
export const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** Replace an element's children only if they differ, so that focus, animations and a tap in progress survive. */
export function fill(element, ...children) {
  const next = html("div", {}, ...children);
  if (next.innerHTML !== element.innerHTML) element.replaceChildren(...next.childNodes);
}

/** Store `value` if it is given, and return what is stored. Return null if the storage is full or switched off. */
export function remember(storage, key, value) {
  try {
    if (value !== undefined) window[storage].setItem(key, JSON.stringify(value));
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null;
  }
}
