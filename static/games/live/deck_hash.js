// Shows the hash of the hand's deck: its start on the felt until the first card is played, and all of it in the panel.
import { byId, fill } from "../../core/dom.js";

export function drawDeckHash({ commitment, trick, last_trick: lastTrick }) {
  byId("deck-mark").hidden = !commitment || trick.length > 0 || Boolean(lastTrick);
  byId("deck-hash").hidden = !commitment;
  fill(byId("deck-mark").querySelector("code"), commitment?.hash.slice(0, 8));
  fill(byId("deck-hash").querySelector("code"), commitment?.hash);
}
