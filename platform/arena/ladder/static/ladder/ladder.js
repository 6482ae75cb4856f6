// A click on the heat map opens that part of the crosstable.
document.addEventListener("click", (event) => {
  const map = event.target.closest(".heat-map");
  if (!map) return;
  const { left, top, width, height } = map.getBoundingClientRect();
  const pageAt = (share) => Math.floor(share * map.dataset.pages) + 1;
  location.search = new URLSearchParams({ page: pageAt((event.clientY - top) / height), against: pageAt((event.clientX - left) / width) });
});

// Pointing at a bot beside the chart picks out its line.
for (const kind of ["pointerover", "focusin"]) {
  document.addEventListener(kind, ({ target }) => {
    const chosen = target.closest("[data-line]")?.dataset.line;
    for (const line of document.querySelectorAll(".race polyline")) line.classList.toggle("faint", Boolean(chosen) && !line.classList.contains(chosen));
  });
}
