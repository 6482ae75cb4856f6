// A frame's place in its game, and the link that leads to it: #game=2&round=1&move=14
const ORDER = { short: 0, challenge: 1, move: 2, deal: 3, round: 3, end: 4 };

/** Grows through a game, and is the same at the same moment of every leg. */
export const momentOf = ({ round, move, kind }) => (round * 100 + move) * 10 + ORDER[kind];

export function indexAt(frames, moment) {
  return Math.max(frames.findLastIndex((frame) => momentOf(frame) <= moment), 0);
}

export function addressOf({ number, seat, beside, result }, { round, move, kind }) {
  const fields = { game: number, round: round + 1, move, at: kind === "move" ? null : kind, seat, beside, result };
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== null))}`;
}

/** Whatever is missing or makes no sense is null, or the start. */
export function readAddress(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const whole = (name) => (/^\d{1,9}$/.test(fields.get(name)) ? Number(fields.get(name)) : null);
  const kind = Object.hasOwn(ORDER, fields.get("at")) ? fields.get("at") : whole("move") ? "move" : "deal";
  return {
    number: whole("game"),
    seat: whole("seat"),
    beside: fields.get("beside") === "all" ? "all" : whole("beside"),
    result: fields.get("result") === "hidden" ? "hidden" : null,
    moment: momentOf({ round: (whole("round") ?? 1) - 1, move: Math.min(whole("move") ?? 0, 99), kind }),
  };
}

/** Makes the language switch and the links to `accountPages` come back to `link()`. A server never sees the # part. */
export function keepPlace(link, accountPages) {
  const here = () => link().slice(location.origin.length);
  document.addEventListener("submit", ({ target }) => {
    if (target.elements.next) target.elements.next.value = here();
  });
  document.addEventListener("click", ({ target }) => {
    const anchor = target.closest("a");
    if (accountPages.includes(anchor?.pathname)) anchor.search = new URLSearchParams({ next: here() });
  });
}
