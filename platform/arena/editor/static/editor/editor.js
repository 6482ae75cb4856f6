// The editor's page: it joins the files, their draft, the runs and Submit.
import { words } from "../viewer/words.js";
import { Draft } from "./draft.js";
import { Files } from "./files.js";
import { Runner } from "./running.js";
import { ask } from "./server.js";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("editor-data").textContent);
Object.assign(words, data.words);

const files = new Files(data.code, () => draft.changed());
const draft = new Draft(files, data);
const runner = new Runner(files, data.path);
if (data.rejection && !draft.isUnsaved) runner.show(data.rejection);

addEventListener("keydown", (event) => {
  const act = (event.ctrlKey || event.metaKey) && !event.altKey && { Enter: () => runner.run(), KeyS: () => draft.save() }[event.code];
  if (!act || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  event.stopPropagation();
  act();
}, { capture: true });

for (const button of document.querySelectorAll("[data-closes]")) button.addEventListener("click", () => button.closest("dialog").close());
byId("submit").addEventListener("click", () => byId("submitting").showModal());
byId("send").form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(event.target));
  byId("send").disabled = true;
  try {
    await draft.save();
    if (draft.awaitsChoice) throw new Error(words.chooseFirst);
    const { url } = await ask(`${data.path}submit/`, { ...fields, writer: draft.writer, code: JSON.stringify(files.code) });
    draft.close();
    location.assign(url);
  } catch (error) {
    byId("refused").textContent = error.message;
    byId("send").disabled = false;
  }
});
addEventListener("pageshow", (event) => event.persisted && location.reload());
