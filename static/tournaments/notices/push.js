// Works the switch that turns web push on and off for this browser.
import { byId } from "../../core/dom.js";
import { RequestFailed, request } from "../../core/requests.js";

const NOT_SUBSCRIBED = "This browser could not reach its push service. Check the connection, and try again.";

const form = byId("push");
const problem = byId("push-problem");

/** Show the parts of the switch that belong to a state, or hide the switch if none does. */
function show(state) {
  const parts = [...form.querySelectorAll("[data-state]")];
  for (const part of parts) part.hidden = part.dataset.state !== state;
  form.hidden = parts.every((part) => part.hidden);
}

const pushManager = async () => (await navigator.serviceWorker.ready).pushManager;

async function findState() {
  if (!isSecureContext) return "insecure";
  // Only iOS has `standalone`, and there push needs the site to be on the home screen.
  if (!("PushManager" in window)) return navigator.standalone === false ? "install" : "unsupported";
  if (Notification.permission === "denied") return "blocked";
  return "on" in form.dataset && (await (await pushManager()).getSubscription()) ? "on" : "off";
}

function send(fields) {
  const body = new FormData(form);
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  return request(form.getAttribute("action"), { method: "POST", body });
}

async function dropSubscription() {
  const subscription = await (await pushManager()).getSubscription();
  await subscription?.unsubscribe();
}

async function turnOn() {
  // Safari asks for permission only if this comes straight after the tap.
  const permission = await Notification.requestPermission();
  if (permission !== "granted") return permission === "denied" ? "blocked" : "off";
  // A new address means that nothing sent to this browser's last user can still arrive.
  await dropSubscription();
  const options = { userVisibleOnly: true, applicationServerKey: form.dataset.key };
  const { endpoint, keys } = (await (await pushManager()).subscribe(options)).toJSON();
  await send({ endpoint, ...keys });
  return "on";
}

async function turnOff() {
  await send({ off: "yes" });
  await dropSubscription();
  return "off";
}

function onPress(button, change) {
  button.addEventListener("click", async () => {
    button.disabled = problem.hidden = true;
    try {
      show(await change());
      form.querySelector("button:not([hidden])")?.focus();
    } catch (failure) {
      problem.textContent = failure instanceof RequestFailed ? failure.message : NOT_SUBSCRIBED;
      problem.hidden = false;
    }
    button.disabled = false;
  });
}

onPress(byId("push-on"), turnOn);
onPress(byId("push-off"), turnOff);
findState().then(show);
