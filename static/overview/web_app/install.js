// Offers to put the site on the home screen: with a button where the browser allows one, and otherwise in words.
import { byId } from "../../core/dom.js";

const panel = byId("install");
const button = byId("install-now");

panel.hidden = matchMedia("(display-mode: standalone)").matches;

addEventListener("beforeinstallprompt", (offer) => {
  offer.preventDefault();
  button.hidden = false;
  byId("install-by-hand").hidden = true;
  button.onclick = () => {
    // A browser's offer can be used only once.
    button.hidden = true;
    byId("install-by-hand").hidden = false;
    offer.prompt();
  };
});

addEventListener("appinstalled", () => {
  panel.hidden = true;
});
