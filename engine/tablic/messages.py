"""What the engine says about a wrong move, a fault or a rule set. Codes are stored, so none is ever renamed.

`bots_sandbox.messages` has the same three names. They are not shared, since this module loads inside every
Python bot, where the sandbox's package is absent.
"""

TEXTS = {
    # Why a move is wrong
    "not_a_card": "%(text)s is not a card; write a rank of %(ranks)s, then a suit of %(suits)s, such as TD",
    "wrong_sum": "%(card)s can't take %(take)s: a take must split into groups that each add up to %(value)s",
    "wrong_sum_for_ace": (
        "%(card)s can't take %(take)s: a take must split into groups that each add up to %(low)s or %(high)s"
    ),
    "wrong_face": "%(card)s can't take %(take)s: a face takes, and is taken by, only a face of its own rank",
    "taken_twice": "%(card)s is in the take twice",
    "not_on_table": "%(card)s is not on the table, which holds %(table)s",
    "not_on_empty_table": "%(card)s is not on the table, which holds nothing",
    "not_in_hand": "%(card)s is not in the hand, which holds %(hand)s",
    "wrong_replay_card": "after a challenge the same card, %(card)s, must be played again",
    "short_replay": "after a challenge %(card)s must leave nothing that it could also take",
    "nothing_to_challenge": "there is no short move to challenge",
    "round_over": "the round is over",
    "challenge_open": "seat %(seat)s may still challenge",
    "take_not_a_list": '"take" must be a list of table cards, such as ["5C", "3S"], not %(given)s',
    "challenge_not_a_boolean": '"challenge" must be true or false, not %(given)s',
    # Faults
    "fault_timeout": "The bot %(what)s (timeout).",
    "fault_memory": "The bot %(what)s (memory).",
    "fault_output": "The bot %(what)s (output).",
    "fault_illegal": "The bot %(what)s (illegal).",
    "fault_crash": "The bot %(what)s (crash).",
    "illegal_answer": "answered %(answer)s, but %(reason)s",
    "asked_to_start": "%(what)s when asked to start",
    "asked_to_play": "%(what)s when asked to play",
    "asked_to_challenge": "%(what)s when asked to challenge",
    "asked_to_end": "%(what)s when asked to end",
    "expected_json": "%(what)s. Expected a line of JSON such as %(example)s",
    "ignored_line": "%(what)s. The last line that was ignored: %(line)s",
    "must_flush": "%(what)s. End each answer with a newline, and flush standard output",
    "log_end": "The end of its log:",
    "its_answer": "Its answer:",
    "the_request": "The request:",
    "in_game": "Game %(number)s. %(fault)s",
    "lines": "%(first)s\n%(second)s",
    "paragraphs": "%(first)s\n\n%(second)s",
    # Rule sets
    "about": "%(subject)s: %(problem)s",
    "wrong_players": "a table seats 2, 3 or 4 players, not %(given)s",
    "pairs_need_four": "pairs need 4 players",
    "wrong_target": "the target must be a whole number from 1 to %(most)s, not %(given)s",
    "wrong_deck": "a deck holds each of the 52 cards once",
    "a_rule_set": "a rule set",
    "unknown_rule": "%(given)s is not a rule; the rules are %(rules)s",
    "missing_rule": "%(name)s is missing",
    "wrong_name": "name must be one line of 1 to %(most)s characters",
    "wrong_faces": 'faces must be "value" or "rank", not %(given)s',
    "wrong_base": "base must be basic or classic, not %(given)s",
    "not_a_boolean": "%(name)s must be true or false, not %(given)s",
    "not_a_whole_number": "%(name)s must be a whole number from 0 to %(most)s, not %(given)s",
    "not_a_mapping": "%(name)s must be a table of keys and values, not %(given)s",
    "missing_values": "values has nothing for %(ranks)s",
    "not_a_rank": "%(given)s is not a rank; the ranks are %(ranks)s",
    "given_twice": "%(card)s is given twice",
    "too_many_values": "values.%(rank)s must hold one value; only an ace may have two",
    "nothing_scores": "at least one card must score, or a game might never end",
    "not_toml": "this is not valid TOML: %(cause)s",
    "nested_too_deeply": "this is nested too deeply to be a rule set",
    # Files
    "file_unreadable": "can't be read: %(cause)s",
    "file_too_large": "is larger than %(most)s, the limit",
    "file_not_text": "is not a text file",
    "file_empty": "is empty",
}


class Message(str):
    """English text that also has a code and parameters, from which it can be written in another language."""

    code: str
    parameters: dict[str, object]
    """Each is text, a number or another message."""


def message(code: str, /, **parameters: object) -> Message:
    """Fills in the text that `TEXTS` has for this code."""
    made = Message(TEXTS[code] % parameters)
    made.code, made.parameters = code, parameters
    return made


class CodedError(Exception):
    """An error whose first argument may be a `Message`."""

    @property
    def text(self) -> str:
        """Unlike `str(error)`, it keeps the code, so it can be a parameter of another message."""
        return self.args[0] if self.args and isinstance(self.args[0], str) else str(self)

    @property
    def code(self) -> str | None:
        return getattr(self.text, "code", None)

    @property
    def parameters(self) -> dict[str, object]:
        return getattr(self.text, "parameters", {})


def paragraphs(*parts: str) -> str:
    """Joins the parts that are not empty with blank lines, and keeps their codes."""
    first, *rest = [part for part in parts if part]
    return message("paragraphs", first=first, second=paragraphs(*rest)) if rest else first
