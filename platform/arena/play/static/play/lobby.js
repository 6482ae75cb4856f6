// Shows a bot and a place in the order for each seat of the chosen seating.
const form = document.getElementById("new-table");
const across = form.bot2.labels[0];
const opponent = across.textContent;

function fit() {
  const inPairs = form.seating.value === "pairs";
  const players = inPairs ? 4 : Number(form.seating.value);
  form.bot2.closest(".field").hidden = players < 3;
  form.bot3.closest(".field").hidden = players < 4;
  across.textContent = inPairs ? form.dataset.partner : opponent;
  const others = [form.bot1, form.bot2, form.bot3].slice(0, players - 1);
  document.getElementById("for-company").hidden = !others.some((field) => field.value === "open");
  for (const option of form.seat.options) option.hidden = option.disabled = option.index >= players;
  if (form.seat.selectedIndex >= players) form.seat.selectedIndex = 0;
}

form.addEventListener("change", fit);
addEventListener("pageshow", fit);
fit();
