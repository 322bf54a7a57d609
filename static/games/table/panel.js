// Runs the panel of chat, log and settings. It sits beside the table on a wide screen, and covers it on a phone.
import { byId } from "../../core/dom.js";

const panel = byId("panel");
const wide = matchMedia("(min-width: 60rem)");

export const isShowing = (name) => panel.open && !byId(`pane-${name}`).hidden;

export function openPanel(name) {
  select(name);
  if (!panel.open) {
    panel.showModal();
    // The open panel looks like a new page, so the Back button must close it rather than leave the game.
    if (!history.state?.panel) history.pushState({ panel: true }, "");
  }
  for (const list of byId(`pane-${name}`).querySelectorAll(".log")) list.scrollTop = list.scrollHeight;
  panel.dispatchEvent(new CustomEvent("shown", { detail: name }));
}

export function closePanel() {
  if (!wide.matches) panel.close();
}

function select(name) {
  for (const tab of panel.querySelectorAll("[data-panel]")) {
    tab.ariaPressed = tab.dataset.panel === name;
    byId(`pane-${tab.dataset.panel}`).hidden = tab.dataset.panel !== name;
  }
}

function fitToScreen() {
  panel.close();
  // Calling `panel.show()` would take the focus.
  panel.toggleAttribute("open", wide.matches);
}

for (const button of document.querySelectorAll("[data-panel]")) {
  button.addEventListener("click", () => openPanel(button.dataset.panel));
}
panel.addEventListener("click", (event) => {
  const onBackdrop = event.target === panel && event.clientX < panel.getBoundingClientRect().left;
  if (onBackdrop || event.target.closest(".opener")) closePanel();
});
panel.addEventListener("close", () => !panel.open && history.state?.panel && history.back());
addEventListener("popstate", () => history.state?.panel || closePanel());
wide.addEventListener("change", fitToScreen);
select("log");
fitToScreen();
