// Importing a spreadsheet: refusing one that is too large before it is sent, and saying what a button will do.
for (const field of document.querySelectorAll("[data-most]")) {
  field.addEventListener("input", () => {
    const most = Number(field.dataset.most);
    const size = field.files ? (field.files[0]?.size ?? 0) : new Blob([field.value]).size;
    const advice = field.files ? "Split it into parts." : "Save the rows as a file instead.";
    field.setCustomValidity(size > most ? `This is larger than the limit of ${most / 2 ** 20} MB. ${advice}` : "");
    field.reportValidity();
  });
}

// A changed answer is previewed before anything is saved, so the button says so.
const confirming = document.querySelector("[data-if-changed]");
confirming?.form.addEventListener("change", () => {
  confirming.textContent = confirming.dataset.ifChanged;
  confirming.name = "";
});
