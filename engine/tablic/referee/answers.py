"""Finds a bot's answer among the lines that it prints, and reads it."""

import json
from typing import Any

from tablic.deck import BadCard, card, cards
from tablic.errors import IllegalMove
from tablic.messages import message
from tablic.moves import Move

Answer = dict[str, Any]

KEYS = {"start": "ready", "play": "card", "challenge": "challenge", "end": "ready"}
_MAX_CARDS = 52
_decode = json.JSONDecoder().raw_decode


def answer_in(line: bytes, key: str, request_id: int) -> Answer | None:
    if key.encode() not in line:  # spares parsing a flood of other lines
        return None
    try:
        text = line.decode().lstrip(" \t\r\n")
        found, end = _decode(text)
    except (ValueError, RecursionError):
        return None
    if text[end:].strip(" \t\r\n"):
        return None
    return (
        found
        if isinstance(found, dict) and key in found and found.get("id", request_id) == request_id
        else None
    )


def read_move(answer: Answer) -> Move:
    take = answer.get("take")
    if take is None:
        take = []
    if not isinstance(take, list) or len(take) > _MAX_CARDS:
        raise IllegalMove(message("take_not_a_list", given=f"{take!r:.60}"))
    try:
        return Move(card(answer["card"]), cards(take))
    except BadCard as error:
        raise IllegalMove(error.text) from None


def read_challenge(answer: Answer) -> bool:
    challenge = answer["challenge"]
    if not isinstance(challenge, bool):
        raise IllegalMove(message("challenge_not_a_boolean", given=f"{challenge!r:.60}"))
    return challenge
