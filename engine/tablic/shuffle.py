"""Everything random in a match follows from its seed, so anyone can check a deal afterwards."""

from tablic.deck import DECK, Card


def shuffled_deck(seed: str, deal: int = 0, round_number: int = 0) -> tuple[Card, ...]:
    import struct

    keys = struct.unpack(">52Q", _shake(f"{seed}/{deal}/{round_number}", 8 * len(DECK)))
    return tuple([DECK[number] for number in sorted(range(52), key=keys.__getitem__)])


def bot_seed(seed: str, deal: int, seat: int) -> int:
    """Returns the seed of a bot's own randomness. It tells nothing about the cards."""
    return int.from_bytes(_shake(f"{seed}/bot/{deal}/{seat}", 4)) // 2


def seed_hash(seed: str) -> str:
    import hashlib

    return hashlib.sha256(seed.encode()).hexdigest()


def _shake(text: str, size: int) -> bytes:
    import hashlib  # loading OpenSSL would add a tenth to the start-up of bots, which seldom shuffle

    return hashlib.shake_256(text.encode()).digest(size)
