// Puts newer markup into a page that someone is using. The focused element, the element under a finger and any form
// that has been typed in all stay where they are, and everything around them is replaced.

const FIELDS = "input:not([type=hidden]), select, textarea";
/** These hidden fields differ at every rendering, so they cannot identify a form. */
const BOOKKEEPING = ["csrfmiddlewaretoken", "form_key", "seen"];

let pressed = null;
addEventListener("pointerdown", (event) => {
  pressed = event.target.closest("a, button, label, summary") && event.target;
});

/** Returns the fields under `root` that no longer hold the value that they were served with. */
export function editedFields(root) {
  return [...root.querySelectorAll(FIELDS)].filter((field) => !holdsDefaultOf(field, field));
}

/**
 * Moves the content of `next` into `part`. It returns false, and changes nothing, if someone is in the
 * middle of typing into a field that `next` has no place for.
 */
export function patch(part, next) {
  const pairs = new Map();
  const frozen = new Map();
  for (const field of editedFields(part)) {
    const twin = twinOf(field, part, next);
    if (!twin && field === document.activeElement) return false;
    // The whole form is kept, so that its `seen` field still names the state in which it was filled in.
    if (twin && !holdsDefaultOf(field, twin)) frozen.set(field.form ?? field, twin.form ?? twin);
    if (twin) pair(field, twin, part, next, pairs);
  }
  const focused = document.activeElement;
  const focusTwin = isInside(focused, part) && twinOf(focused, part, next);
  if (focusTwin) pair(focused, focusTwin, part, next, pairs);
  if (isInside(pressed, part)) pair(pressed, twinOf(pressed, part, next), part, next, pairs);
  for (const fold of part.querySelectorAll("details[open] > summary"))
    twinOf(fold, part, next)?.parentElement.setAttribute("open", "");
  replaceAround(part, next, pairs, frozen);
  // A kept element whose ancestors have changed could not stay in place, so it is moved in and focused again.
  for (const [form, twin] of frozen) if (!form.isConnected) twin.replaceWith(form);
  if (focusTwin && document.activeElement !== focused)
    (focused.isConnected ? focused : focusTwin).focus({ preventScroll: true });
  return true;
}

const isInside = (element, part) => element !== part && part.contains(element);

function holdsDefaultOf(field, served) {
  if (field.type === "checkbox" || field.type === "radio") return field.checked === served.defaultChecked;
  if (!field.options) return field.value === served.defaultValue;
  const values = (options) => options.map((option) => option.value).join();
  const chosen = [...served.options].filter((option) => option.defaultSelected);
  if (!chosen.length && !served.multiple) chosen.push(...[...served.options].slice(0, 1));
  return values([...field.selectedOptions]) === values(chosen);
}

/** Returns a key that identifies an element, and is the same in two renderings of the page. */
function purpose(element) {
  const form = element.closest("form");
  const about = [...(form?.querySelectorAll("[type=hidden]") ?? [])].filter(({ name }) => !BOOKKEEPING.includes(name));
  const own = ["id", "name", "href", "type"].map((name) => element.getAttribute(name));
  return JSON.stringify([own, form?.getAttribute("action"), about.map(({ name, value }) => [name, value])]);
}

/** Returns the element of `next` that corresponds to `element`, or nothing if there is none or more than one. */
function twinOf(element, part, next) {
  const label = (each) => JSON.stringify([purpose(each), each.getAttribute("value"), each.textContent]);
  for (const describe of [purpose, label]) {
    const wanted = describe(element);
    const alike = (root) => [...root.querySelectorAll(element.localName)].filter((each) => describe(each) === wanted);
    const found = alike(next);
    if (found.length === 1 && alike(part).length === 1) return found[0];
  }
  return null;
}

/** Records in `pairs` the new counterpart of an element and of each of its ancestors, if they are nested alike. */
function pair(element, twin, part, next, pairs) {
  const chain = [];
  let [old, fresh] = [element, twin];
  while (old !== part && fresh && fresh !== next && old.localName === fresh.localName) {
    const isTaken = pairs.has(old) ? pairs.get(old) !== fresh : [...pairs.values()].includes(fresh);
    if (isTaken) return;
    chain.push([old, fresh]);
    [old, fresh] = [old.parentElement, fresh.parentElement];
  }
  if (old === part && fresh === next) for (const link of chain) pairs.set(...link);
}

/**
 * Replaces the children of `parent` with those of `next`, except for the elements in `pairs`. Those stay in place,
 * because an element that is moved loses the focus.
 */
function replaceAround(parent, next, pairs, frozen) {
  for (const child of [...parent.childNodes]) if (!pairs.has(child)) child.remove();
  const staying = new Map([...parent.childNodes].map((child) => [pairs.get(child), child]));
  let last = null;
  for (const fresh of [...next.childNodes]) {
    const old = staying.get(fresh);
    if (!old) parent.insertBefore(fresh, last ? last.nextSibling : parent.firstChild);
    else if (!frozen.has(old)) {
      copyAttributes(old, fresh);
      replaceAround(old, fresh, pairs, frozen);
    }
    last = old ?? fresh;
  }
}

function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
}
