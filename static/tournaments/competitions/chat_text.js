// Copies a button's `data-chat` text. The text is already in the page, because browsers allow copying only during a tap.

/** The line that says what happened. It sits beside the buttons' live part, so that an update does not remove it. */
const outcome = Object.assign(document.createElement("div"), { className: "stack screen-only" });
outcome.setAttribute("role", "status");

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-chat]");
  if (!button) return;
  const box = Object.assign(document.createElement("textarea"), {
    value: button.dataset.chat,
    readOnly: true,
    rows: 8,
  });
  box.setAttribute("aria-label", "The text to copy");
  (button.closest("[data-live]") ?? button.parentElement).after(outcome);
  const isCopied = await copy(box);
  const line = Object.assign(document.createElement("p"), { className: "notice" });
  line.textContent = isCopied
    ? "Copied. Paste it into your chat."
    : "This browser would not copy it. Copy it from here.";
  outcome.replaceChildren(line, ...(isCopied ? [] : [box]));
  if (isCopied) button.focus({ preventScroll: true });
  else box.select();
  line.scrollIntoView({ block: "nearest" });
});

function copy(box) {
  if (navigator.clipboard)
    return navigator.clipboard.writeText(box.value).then(
      () => true,
      () => false,
    );
  // A hall's own network has no HTTPS, and so no clipboard API.
  outcome.replaceChildren(box);
  box.focus({ preventScroll: true });
  box.setSelectionRange(0, box.value.length);
  return document.execCommand("copy");
}
