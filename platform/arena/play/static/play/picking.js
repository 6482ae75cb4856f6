// Making up a move: a card from the hand, and cards from the table. The server judges every change.
import { cardsText, cardText } from "../viewer/card.js";
import { el } from "../viewer/dom.js";
import { counted, phrase, words } from "../viewer/words.js";
import { ask, button, offerFocus } from "./prompt.js";
import { Refused } from "./server.js";

export class Picking {
  take = [];

  constructor(board, server, state, { challenges, play, fail }) {
    Object.assign(this, { board, server, state, challenges, play, fail, card: state.replay });
    board.show(board.frame, { onPick: (card) => this.#pick(card) });
    this.hand = board.seats[board.near].hand;
    this.refresh();
    offerFocus(this.hand.querySelector("button"));
  }

  close() {
    this.isClosed = true;
  }

  async refresh() {
    const { card, take } = this;
    const asking = (this.asking = {});
    this.#showCards();
    if (!card) return ask([words.pickCard, this.#hint()]);
    // Until the verdict is in, the buttons would play the cards that were picked before.
    for (const each of document.querySelectorAll("#actions button")) each.disabled = true;
    const verdict = await this.server.check(card, take, this.state.step).catch((error) => (error instanceof Refused ? this.fail(error) : null));
    if (asking !== this.asking || this.isClosed) return undefined;
    // With no verdict the move can still be tried: the server has the last word anyway.
    return this.#showVerdict(verdict ?? { valid: true, suggested: [], isGuess: true });
  }

  #pick(card) {
    if (this.isClosed) return;
    if (this.board.frame.table.includes(card)) {
      this.take = this.take.includes(card) ? this.take.filter((each) => each !== card) : [...this.take, card];
    } else {
      this.card = this.state.replay ?? (card === this.card ? null : card);
    }
    this.refresh();
  }

  #showCards(hinted = this.state.hint?.takers ?? []) {
    this.board.table.classList.remove("wrong");
    for (const piece of this.board.root.querySelectorAll("button.card")) {
      const { card } = piece.dataset;
      piece.ariaPressed = card === this.card || this.take.includes(card);
      piece.classList.toggle("hinted", hinted.includes(card));
    }
  }

  #showVerdict(verdict) {
    const { card, take, state } = this;
    const { suggested, valid } = verdict;
    if (state.hint) this.#showCards([...state.hint.takers, ...suggested]);
    const isWrong = !valid && take.length > 0;
    this.board.table.classList.toggle("wrong", isWrong);
    const isSuggested = suggested.length === take.length && suggested.every((each) => take.includes(each));
    const offer = suggested.length > 0 && !isSuggested;
    ask([this.#words(verdict), this.#hint()], [
      take.length > 0 && button("take", words.take, () => this.play(card, take), { disabled: !valid }),
      offer && button("suggested", phrase("suggested", { cards: cardsText(suggested) }), () => this.play(card, suggested), { plain: take.length > 0 }),
      take.length === 0 && valid && button("lay", words.layDown, () => this.play(card, []), { plain: offer }),
    ], isWrong ? "bad" : "");
  }

  #words({ valid, why, suggested, groups, points, sweep, short, isGuess }) {
    const card = cardText(this.card);
    if (isGuess) return words.offline;
    if (this.take.length === 0) {
      if (this.state.replay) return phrase("playAgain", { card });
      return phrase(suggested.length ? "pickTake" : "nothingToTake", { card });
    }
    if (!valid) return why;
    const notes = [sweep && words.swept, short && words.leavesSome, short && this.challenges && words.mayBeChallenged];
    const sums = groups.filter(({ values }) => values.length).map(({ values }) => [el("span", { class: "summed" }, values.join("+")), " "]);
    return [sums, phrase("validTake", { points: counted("points", points) }), notes.map((note) => note && ` ${note}`)];
  }

  #hint() {
    const { hint } = this.state;
    return hint && el("span", { class: "hint" }, phrase(hint.take.length ? "hintTake" : "hintLayDown", { card: cardText(hint.card), cards: cardsText(hint.take) }));
  }
}
