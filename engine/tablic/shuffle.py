"""Everything random in a match follows from its seed, so anyone can check a deal afterwards."""

import hashlib
import struct

from tablic.deck import DECK, Card

_KEYS = struct.Struct(">52Q")


def shuffled_deck(seed: str, deal: int = 0, round_number: int = 0) -> tuple[Card, ...]:
    keys = _KEYS.unpack(hashlib.shake_256(f"{seed}/{deal}/{round_number}".encode()).digest(_KEYS.size))
    return tuple([DECK[number] for number in sorted(range(52), key=keys.__getitem__)])


def bot_seed(seed: str, deal: int, seat: int) -> int:
    """For a bot's own randomness. It tells nothing about the cards."""
    return int.from_bytes(hashlib.shake_256(f"{seed}/bot/{deal}/{seat}".encode()).digest(4)) // 2


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()
