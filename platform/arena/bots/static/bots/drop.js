// Lets a file be dropped anywhere on the upload form, and offers the bot a free name after it.
const form = document.querySelector("form.drop");
const { file: chooser, name, league, text } = form.elements;
const ownNames = JSON.parse(document.getElementById("own-names")?.textContent ?? "[]");
let isNameChosen = Boolean(name?.value);

const tidy = (typed) => typed.normalize("NFC").trim().split(/\s+/).join(" ");
const isTaken = (wanted) => ownNames.some(([slug, own]) => slug === league.value && own === tidy(wanted));

function freeName(wanted) {
  let free = wanted;
  for (let number = 2; isTaken(free); number++) free = `${tidy(wanted).slice(0, name.maxLength - 5)} ${number}`;
  return free;
}

/** Shows a notice whose button puts `offered` in the name's field. Hides it if nothing is offered. */
function offer(id, offered) {
  const notice = document.getElementById(id);
  notice.hidden = !offered;
  notice.querySelector("bdi").textContent = offered || "";
  notice.querySelector("button").onclick = () => {
    [name.value, isNameChosen] = [offered, true];
    updateName();
    name.focus();
  };
}

function updateName() {
  const fromFile = chooser.files[0]?.name.replace(/(\.tar)?\.[^.]*$/, "").slice(0, name.maxLength) ?? "";
  if (!isNameChosen) name.value = freeName(fromFile);
  offer("name-changed", !isNameChosen && isTaken(fromFile) && fromFile);
  offer("name-taken", isTaken(name.value) && freeName(name.value));
}

if (name) {
  name.addEventListener("input", () => {
    isNameChosen = true;
    updateName();
  });
  chooser.addEventListener("change", () => {
    isNameChosen &&= Boolean(name.value);
    updateName();
  });
  league.addEventListener("change", updateName);
  updateName();
}

// The server could only refuse so long a text, and the page that holds it would be gone.
text?.addEventListener("input", () => {
  const isTooLong = new Blob([text.value.replaceAll("\n", "\r\n")]).size > Number(form.dataset.longestText);
  text.setCustomValidity(isTooLong ? form.dataset.textTooLong : "");
});

if (chooser) {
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
