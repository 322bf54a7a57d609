// What a person has chosen on this device: sound, the four-colour pack, muted chat. Each is a class on the room.
import { remember, room } from "../../core/dom.js";

export const chosen = (name) => room.classList.contains(name);

for (const box of document.querySelectorAll("[data-choice]")) {
  const name = box.dataset.choice;
  box.checked = room.classList.toggle(name, remember("localStorage", name) === true);
  box.addEventListener("change", () => remember("localStorage", name, room.classList.toggle(name, box.checked)));
}
