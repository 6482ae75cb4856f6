// Lets a file be dropped anywhere on the upload form, and names the bot after it.
const form = document.querySelector("form.drop");
const chooser = form?.querySelector("input[type=file]");

function suggestName() {
  const name = form.querySelector("input[name=name]");
  if (name && !name.value && chooser.files.length) {
    name.value = chooser.files[0].name.replace(/(\.tar)?\.[^.]*$/, "").slice(0, name.maxLength);
  }
}

if (chooser) {
  chooser.addEventListener("change", suggestName);
  form.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("ready-for-drop");
  });
  form.addEventListener("dragleave", () => form.classList.remove("ready-for-drop"));
  form.addEventListener("drop", (event) => {
    form.classList.remove("ready-for-drop");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    chooser.files = event.dataTransfer.files;
    chooser.dispatchEvent(new Event("change"));
  });
  chooser.addEventListener("change", () => {
    chooser.setCustomValidity(chooser.files.length > 1 ? form.dataset.oneFile : "");
  });
}
