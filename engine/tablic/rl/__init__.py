"""Tablić for learning agents.

What is exported here needs only NumPy, and can be imported inside a bot's sandbox. The modules `pettingzoo`,
`gymnasium` and `openspiel` need those libraries: pip install pettingzoo gymnasium open-spiel.
"""

from tablic.rl.actions import ACTIONS, ALLOW, CHALLENGE, FINISH, Draft, action_name, actions_of
from tablic.rl.observation import action_mask, observation_size, observe
from tablic.rl.policy import run_policy

__all__ = [
    "ACTIONS",
    "ALLOW",
    "CHALLENGE",
    "FINISH",
    "Draft",
    "action_mask",
    "action_name",
    "actions_of",
    "observation_size",
    "observe",
    "run_policy",
]
