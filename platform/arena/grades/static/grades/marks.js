// Saves each mark as it is typed, and moves up and down the column by keyboard.
const table = document.getElementById("marks");
const wholeTeam = document.getElementById("whole-team");
const FIELDS = ["points", "comment"];
const STEPS = { Enter: 1, ArrowDown: 1, ArrowUp: -1 };

const inputsOf = (row) => FIELDS.map((field) => row.querySelector(`.${field}`));
const editedIn = (row) => inputsOf(row).filter((input) => input.value !== input.defaultValue);
const isEdited = (row) => editedIn(row).length > 0;

/** Holds, for a row that was refused, the marks that someone else has given meanwhile. */
const conflicts = new Map();
let saves = Promise.resolve();

function say(row, text, isProblem = false) {
  row.querySelector(".outcome").textContent = text;
  row.classList.toggle("unsaved", isProblem);
  row.querySelector(".conflict").hidden = !conflicts.has(row);
}

/** Lists whom a row's mark goes to, each with the revision that this page has seen. */
function recipients(row) {
  const teammates = wholeTeam.checked ? row.querySelectorAll("[data-teammate]") : [];
  return [row, ...teammates].map(({ id, dataset }) => ({ student: dataset.teammate ?? id, revision: dataset.revision }));
}

function noteRevision({ student, revision }) {
  for (const each of table.querySelectorAll(`#${student}, [data-teammate="${student}"]`)) each.dataset.revision = revision;
}

/** Shows a stored mark, except in a field that has been typed in since it held `sent`. */
function show(mark, sent) {
  noteRevision(mark);
  const row = document.getElementById(mark.student);
  if (!row) return;
  const points = mark.points?.toLocaleString(document.documentElement.lang, { useGrouping: false, maximumFractionDigits: 12 });
  inputsOf(row).forEach((input, at) => {
    const typed = input.value;
    const isUntouched = typed === (sent?.[at] ?? input.defaultValue);
    input.defaultValue = [points ?? "", mark.comment][at];
    input.value = isUntouched ? input.defaultValue : typed;
    if (isUntouched && at === 0 && input === document.activeElement) input.select();
  });
}

function sayThatTheTeamHasIt(marks) {
  for (const { student } of marks) {
    const row = document.getElementById(student);
    if (row && !row.classList.contains("unsaved")) say(row, table.dataset.savedForTeam);
  }
}

/** Sends only what was typed, so that a team's mark leaves each member's own comment, and the reverse. */
async function send(row, edited = editedIn(row)) {
  if (conflicts.has(row)) return;
  if (!edited.length) {
    if (row.classList.contains("unsaved")) say(row, "");
    return;
  }
  const sent = inputsOf(row).map((input) => input.value);
  const typed = Object.fromEntries(edited.map((input) => [input.className, input.value]));
  const marks = recipients(row).map((each) => ({ ...each, ...typed }));
  say(row, table.dataset.saving);
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(table.dataset.address, { method: "PUT", headers, body: JSON.stringify({ marks }) });
    const answer = await response.json();
    if (response.status === 409) conflicts.set(row, answer.marks);
    if (response.ok) for (const mark of answer.marks) show(mark, mark.student === row.id ? sent : null);
    say(row, answer.detail, !response.ok);
    if (response.ok && marks.length > 1) sayThatTheTeamHasIt(marks);
  } catch {
    say(row, table.dataset.unreachable, true);
  }
}

// One at a time, so that each is sent with the revisions that the one before it gave.
function save(row, edited) {
  saves = saves.then(() => send(row, edited));
}

function settleConflict(row, replaces) {
  const theirs = conflicts.get(row);
  conflicts.delete(row);
  say(row, "");
  if (replaces) {
    const edited = editedIn(row); // this row may equal theirs, while a teammate's does not
    theirs.forEach((mark) => show(mark, null));
    save(row, edited);
  } else {
    for (const input of inputsOf(row)) input.value = input.defaultValue;
    theirs.forEach((mark) => show(mark, null));
  }
  inputsOf(row)[0].focus();
}

// The tick outlasts a filter and the pager, which load the page again.
if (wholeTeam) {
  const key = `whole team ${table.dataset.address}`;
  wholeTeam.checked = sessionStorage.getItem(key) === "true";
  wholeTeam.addEventListener("change", () => sessionStorage.setItem(key, wholeTeam.checked));
}

table?.addEventListener("keydown", (event) => {
  const { target, key, shiftKey, isComposing } = event;
  if (!target.matches("input") || !(key in STEPS) || isComposing) return;
  event.preventDefault();
  const row = target.closest("tr");
  const next = row.parentElement.rows[row.sectionRowIndex + (shiftKey && key === "Enter" ? -1 : STEPS[key])];
  // After a comment, Enter goes on with the next student's mark.
  const field = next?.querySelector(key === "Enter" ? ".points" : `.${target.className}`);
  if (field) {
    field.focus();
    field.select();
  } else save(row);
});

table?.addEventListener("focusout", ({ target, relatedTarget }) => {
  const row = target.closest("tr");
  if (target.matches("input") && !inputsOf(row).includes(relatedTarget)) save(row);
});

table?.addEventListener("click", ({ target }) => {
  if (target.matches(".replace, .keep")) settleConflict(target.closest("tr"), target.matches(".replace"));
});

addEventListener("beforeunload", (event) => {
  if (table && [...table.tBodies[0].rows].some(isEdited)) event.preventDefault();
});
