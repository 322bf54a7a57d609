// Remembers this device's preferences, such as sound and the four-colour pack. Each is a class on `<main>`.
import { remember } from "../../core/dom.js";

const main = document.querySelector("main");

export const isEnabled = (name) => main.classList.contains(name);

for (const box of document.querySelectorAll("[data-choice]")) {
  const name = box.dataset.choice;
  box.checked = main.classList.toggle(name, remember("localStorage", name) === true);
  box.addEventListener("change", () => remember("localStorage", name, main.classList.toggle(name, box.checked)));
}
