// Refuses a file or pasted rows over the size limit before they are sent.
for (const field of document.querySelectorAll("[data-most]")) {
  field.addEventListener("input", () => {
    const limit = Number(field.dataset.most);
    const size = field.files ? (field.files[0]?.size ?? 0) : new Blob([field.value]).size;
    const advice = field.files ? "Split it into parts." : "Save the rows as a file instead.";
    field.setCustomValidity(size > limit ? `This is larger than the limit of ${limit / 2 ** 20} MB. ${advice}` : "");
    field.reportValidity();
  });
}

// Once an answer is changed, the Import button becomes "Preview again", since nothing is saved without a preview.
const importButton = document.querySelector("[data-if-changed]");
importButton?.form.addEventListener("change", () => {
  importButton.textContent = importButton.dataset.ifChanged;
  importButton.name = "";
});
