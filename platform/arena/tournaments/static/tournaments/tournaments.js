// Runs the countdown, and ticks all the bots of the organiser's list at once.
const ends = new WeakMap();

function countDown() {
  for (const clock of document.querySelectorAll("[data-seconds]")) {
    if (!ends.has(clock)) ends.set(clock, Date.now() + 1000 * clock.dataset.seconds);
    const left = Math.max(0, Math.round((ends.get(clock) - Date.now()) / 1000));
    const days = Math.floor(left / 86400);
    const time = new Date(1000 * (left % 86400)).toISOString().slice(11, 19);
    clock.textContent = days ? `${days} ${clock.dataset.days} ${time}` : time;
  }
}

countDown();
setInterval(countDown, 250);
document.addEventListener("htmx:afterSwap", countDown);

// A refresh must not fold away what the reader has opened.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (event.detail.target.querySelector("details[open]")) event.detail.shouldSwap = false;
});

document.querySelector("#all-bots")?.addEventListener("click", (event) => {
  const boxes = [...document.querySelectorAll("input[name=bots]")];
  const tick = !boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = tick;
  event.target.form.dispatchEvent(new Event("change"));
});
