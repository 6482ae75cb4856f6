// Plays the rounds of harness.py with tablic.cjs.
const { DECK, View } = require("./tablic.cjs");

const BITS = new Map(DECK.map((card, number) => [card, 2 ** number]));
const bits = (cards) => cards.reduce((total, card) => total + BITS.get(card), 0);
const cardsIn = (set) => DECK.filter((card) => Math.floor(set / BITS.get(card)) % 2);
const asNumbers = ({ card, take }) => [DECK.indexOf(card), bits(take)];
const lines = require("fs").readFileSync(0, "utf8").trim().split("\n");
const said = [];
const say = (...numbers) => said.push(numbers.flat(2).map(Number).join(" "));

for (let at = 0; at < lines.length; at += 3) {
  const view = new View(JSON.parse(lines[at])).read(JSON.parse(lines[at + 1]));
  const [{ rules, turns, pending }, round] = [view, view.sample()];
  say(
    [view.side, view.target, view.moveMs, view.bankMs, view.scores.at(-1), 10 * view.parameters["težina"]],
    [bits(view.unseen), view.options.length, turns.length],
    turns.length > 0 ? [turns.at(-1).seat, asNumbers(turns.at(-1))] : [],
    round.hands.map((hand) => hand.length),
    [round.stock.length, bits(round.hands[view.seat]), bits([...round.hands.flat(), ...round.stock])],
    !pending || round.hands[view.mover].includes(pending.card),
    view.sample().stock.join() !== round.stock.join(),
  );
  const numbers = lines[at + 2].split(" ").map(Number);
  round.hands = round.hands.map(() => cardsIn(numbers.shift()));
  round.stock = round.stock.map(() => DECK[numbers.shift()]);
  while (!round.over) {
    const best = rules.bestMove(round.hands[round.mover], round.table);
    const move = { card: DECK[numbers.shift()], take: cardsIn(numbers.shift()) };
    if (numbers.shift()) round.replay ??= move.card;
    const moves = round.moves();
    const before = [moves.more, asNumbers(best), rules.canTake(move.card, cardsIn(numbers.shift()))];
    const listed = moves.map((each) => [...asNumbers(each), rules.isShort(each, round.table)]);
    round.copy().apply(best); // must leave no trace
    round.apply(move);
    const points = round.piles.map((_, side) => round.points(side));
    say(before, listed, bits(round.table), round.mover, bits(round.hands[round.mover]), points);
  }
}
console.log(said.join("\n"));
