"""Makes an ordinary bot of a policy that was trained in one of the environments."""

from collections.abc import Callable

from tablic.kit import run
from tablic.light_typing import TYPE_CHECKING
from tablic.moves import Move
from tablic.rl.actions import Draft
from tablic.rl.observation import action_mask, observe
from tablic.view import View

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Policy = Callable[["NDArray[np.float32]", "NDArray[np.int8]"], int]


def run_policy(policy: Policy) -> None:
    """Runs a bot, like `tablic.run`, from a function that maps an observation and an action mask to an
    action.
    """
    run_actions(lambda view, draft: policy(observe(view, draft), action_mask(draft.legal)))


def run_actions(choose: Callable[[View, Draft], int]) -> None:
    def decide(view: View) -> Move | bool:
        draft = Draft.of(view)
        while (decision := draft.apply(choose(view, draft))) is None:
            pass
        return decision

    def play(view: View) -> Move:
        move = decide(view)
        assert isinstance(move, Move)
        return move

    run(play, lambda view: decide(view) is True)
