"""One round as the OpenSpiel game `python_tablic`. Importing this module registers it.

Chance lays out the deck in its first 52 actions. Every later action is public. A seat's return is its side's
points less the mean of the other sides'.
"""

import json
from collections.abc import Callable, Mapping
from random import Random
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
import pyspiel

from tablic.deck import DECK, Card, as_text, in_order
from tablic.rl.actions import ACTIONS, Draft, action_name
from tablic.rl.episode import describe, leads, settle
from tablic.rl.observation import observation_size, observe
from tablic.round import FIRST_TABLE, Round
from tablic.rules.file import load_rules, rules_from_changes
from tablic.seating import Seating
from tablic.view import View

_PARAMETERS = {"players": 2, "teams": False, "rules": "basic"}
_MOVES = len(DECK) - FIRST_TABLE
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_TYPE = pyspiel.GameType(
    short_name="python_tablic",
    long_name="Tablić",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=4,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_PARAMETERS,
)


class TablicGame(pyspiel.Game):  # type: ignore[misc]
    """Tablić for OpenSpiel.

    `rules` is `basic`, `classic`, a TOML file's path, or a rule set as JSON, plain or percent-encoded.
    """

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        given: dict[str, Any] = _PARAMETERS | dict(params or {})
        text = unquote(given["rules"]) if given["rules"].startswith("%7B") else given["rules"]
        rules = rules_from_changes(json.loads(text)) if text.startswith("{") else load_rules(text)
        if set(text) & set(",=()"):  # a game's string is split at these, and has no escapes
            given["rules"] = quote(json.dumps(rules.to_json(), separators=(",", ":")))
        seating = Seating(given["players"], given["teams"])
        most = rules.points_of(DECK) + rules.most_cards + _MOVES * rules.sweep
        info = pyspiel.GameInfo(
            num_distinct_actions=ACTIONS,
            max_chance_outcomes=len(DECK),
            num_players=seating.players,
            min_utility=-most,
            max_utility=most,
            utility_sum=0,
            # At worst each move takes a whole table, is put to three opponents, and is made again.
            max_game_length=_MOVES * (2 * (len(DECK) + 1) + 3),
        )
        super().__init__(_TYPE, info, given)
        self.rules, self.seating = rules, seating

    def __reduce__(self) -> tuple[Any, ...]:
        return TablicGame, (self.get_parameters(),)  # OpenSpiel's own pickling skips `__init__`

    def new_initial_state(self) -> "TablicState":
        return TablicState(self)

    def max_chance_nodes_in_history(self) -> int:
        return len(DECK)

    def make_py_observer(self, iig_obs_type: Any = None, params: object = None) -> "Observer":
        if params:
            raise ValueError(f"this game's observer takes no parameters, but got {params}")
        if iig_obs_type and (
            not iig_obs_type.public_info or iig_obs_type.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER
        ):
            raise ValueError("this game's observer shows the public cards and one player's own, no less")
        return Observer(self.seating, recall=bool(iig_obs_type and iig_obs_type.perfect_recall))

    def state_from_view(self, view: View, random: Random, draft: Draft | None = None) -> "TablicState":
        """Makes a state with no history that looks like a bot's view, with unseen cards dealt at random."""
        state = TablicState(self)
        sampled = view.sample(random)
        state.position = _Position(sampled, draft.copy() if draft else Draft.at(sampled))
        return state


class _Position:
    """A round under way. OpenSpiel clones a state with `deepcopy`, which this makes cheap."""

    def __init__(self, state: Round, draft: Draft) -> None:
        self.round, self.draft = state, draft
        self.actions_text = ""
        """Each action, as all seats saw it."""
        self.hands = [as_text(hand) for hand in state.hands]
        """Every hand that each seat has been dealt."""
        self.first_table = as_text(state.table)

    def apply(self, action: int) -> None:
        state, stock = self.round, len(self.round.stock)
        decision = self.draft.apply(action)
        self.actions_text += " " + action_name(action)
        if decision is not None:
            settle(state, decision)
            self.draft = Draft.at(state)
            if len(state.stock) < stock:
                self.hands = [f"{a}, {as_text(b)}" for a, b in zip(self.hands, state.hands, strict=True)]

    def __deepcopy__(self, memo: object) -> "_Position":
        other = object.__new__(_Position)
        other.__dict__.update(self.__dict__, round=self.round.copy(), draft=self.draft.copy())
        return other


class TablicState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: TablicGame) -> None:
        super().__init__(game)
        self.deck = b""
        """The numbers of the cards that chance has laid out."""
        self.position: _Position | None = None

    def current_player(self) -> int:
        if self.position is None:
            return _CHANCE
        return _TERMINAL if self.position.round.over else self.position.round.seat

    def is_terminal(self) -> bool:
        return self.position is not None and self.position.round.over

    def chance_outcomes(self) -> list[tuple[int, float]]:
        chance = 1 / (len(DECK) - len(self.deck))
        return [(number, chance) for number in range(len(DECK)) if number not in self.deck]

    def returns(self) -> list[float]:
        if self.position is None or not self.position.round.over:
            return [0.0] * int(self.num_players())
        state = self.position.round
        by_side = leads(state.points())
        return [by_side[state.seating.side(seat)] for seat in range(state.seating.players)]

    def view(self, player: int) -> View:
        """Returns what a bot in that seat would see. A house bot can be asked for its move with it."""
        if self.position is None:
            raise ValueError("the cards have not been dealt yet")
        return View.of(self.position.round, player)

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "TablicState":
        """Returns the same actions, on a deck in which the cards that `player` hasn't seen are shuffled."""
        game, random = self.get_game(), Random(sampler())
        other = TablicState(game)
        if self.position is None:
            numbers = random.sample(range(len(DECK)), len(self.deck))
        else:
            unseen = [card for card in self.view(player).unseen if card != self.position.draft.card]
            swapped = dict(zip(unseen, random.sample(unseen, len(unseen)), strict=True))
            if not self.deck:
                other.position = _with_swapped_cards(self.position, swapped, player)
                return other
            numbers = [swapped.get(DECK[number], DECK[number]).number for number in self.deck]
        for action in (*numbers, *self.history()[len(numbers) :]):
            other.apply_action(action)
        return other

    def _legal_actions(self, player: int) -> list[int]:
        assert self.position
        return self.position.draft.legal

    def _apply_action(self, action: int) -> None:
        if self.position:
            self.position.apply(action)
            return
        self.deck += bytes([action])
        if len(self.deck) == len(DECK):
            game = self.get_game()
            state = Round(game.rules, [DECK[number] for number in self.deck], game.seating)
            self.position = _Position(state, Draft.at(state))

    def _action_to_string(self, player: int, action: int) -> str:
        return f"deal {DECK[action]}" if player == _CHANCE else action_name(action)

    def __str__(self) -> str:
        if self.position is None:
            return f"deck: {as_text(DECK[number] for number in self.deck)}"
        return describe(self.position.round, self.position.draft)


def _with_swapped_cards(position: _Position, swapped: Mapping[Card, Card], player: int) -> _Position:
    """Resamples a state that began at a view, and so has no deck to play again from."""
    other = position.__deepcopy__(None)
    state = other.round
    state.hands = [list(in_order(swapped.get(card, card) for card in hand)) for hand in state.hands]
    state.stock = tuple(swapped[card] for card in state.stock)
    other.hands = [
        position.hands[seat] if seat == player else as_text(hand) for seat, hand in enumerate(state.hands)
    ]
    if other.draft.card is None:
        other.draft = Draft.at(state)
    return other


class Observer:
    """What OpenSpiel calls a PyObserver."""

    def __init__(self, seating: Seating, *, recall: bool) -> None:
        self._recall = recall
        self.tensor = None if recall else np.zeros(observation_size(seating), np.float32)
        self.dict = {} if recall else {"observation": self.tensor}

    def set_from(self, state: TablicState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = observe(state.view(player), state.position.draft) if state.position else 0

    def string_from(self, state: TablicState, player: int) -> str:
        position = state.position
        if position is None:
            return f"seat {player}; {len(state.deck)} cards laid out"
        if self._recall:
            dealt = f"hands {position.hands[player]}; table {position.first_table}"
            return f"seat {player}; {dealt};{position.actions_text}"
        view, draft = state.view(player), position.draft
        begun = view.pending or (as_text((draft.card, *draft.take)) if draft.card else view.replay or "")
        piles = ", ".join(as_text(in_order(pile)) for pile in view.captured)
        return (
            f"seat {player}; hand {as_text(view.hand)}; table {as_text(view.table)}; piles {piles}; "
            f"sweeps {view.sweeps}; last capture {view.last_capture}; "
            f"seat {view.mover} plays{' again' if view.replay else ''} {begun}"
        )


pyspiel.register_game(_TYPE, TablicGame)
