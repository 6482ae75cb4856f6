// Cards are drawn where they end up, and then slid there from where they were.
const reduced = matchMedia("(prefers-reduced-motion: reduce)");
const EASING = "cubic-bezier(.2, .7, .3, 1)";

export const mayMove = () => !reduced.matches;

export function placesOf(root) {
  const pieces = [...root.querySelectorAll("[data-card]")];
  return new Map(pieces.map((piece) => [piece.dataset.card, piece.getBoundingClientRect()]));
}

/** The transform that makes what is at `here` look as if it were at `there`. */
function towards(here, there) {
  const x = there.left + there.width / 2 - here.left - here.width / 2;
  const y = there.top + there.height / 2 - here.top - here.height / 2;
  return `translate(${x}px, ${y}px) scale(${there.height / here.height})`;
}

export function slideIn(piece, from, duration, delay) {
  const here = piece.getBoundingClientRect();
  if (!here.height || Math.hypot(here.left - from.left, here.top - from.top) < 1) return;
  piece.animate({ transform: [towards(here, from), "none"] }, { duration, delay, easing: EASING, fill: "backwards" });
}

/** For a copy of a card that has left the picture. */
export function slideAway(ghost, layer, from, to, duration) {
  const origin = layer.getBoundingClientRect();
  Object.assign(ghost.style, { left: `${from.left - origin.left}px`, top: `${from.top - origin.top}px`, width: `${from.width}px` });
  layer.append(ghost);
  const flight = ghost.animate({ transform: ["none", towards(from, to)], opacity: [1, 0.4] }, { duration, easing: EASING });
  flight.onfinish = flight.oncancel = () => ghost.remove();
}

export function fadeIn(part, duration, delay) {
  part.animate({ opacity: [0, 1] }, { duration, delay, fill: "backwards" });
}
