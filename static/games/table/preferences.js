// Remembers this device's preferences, such as sound and the four-colour pack. Each is a class on the root element.
import { remember } from "../../core/dom.js";
import { room } from "./room.js";

export const isEnabled = (name) => room.classList.contains(name);

for (const box of document.querySelectorAll("[data-choice]")) {
  const name = box.dataset.choice;
  box.checked = room.classList.toggle(name, remember("localStorage", name) === true);
  box.addEventListener("change", () => remember("localStorage", name, room.classList.toggle(name, box.checked)));
}
