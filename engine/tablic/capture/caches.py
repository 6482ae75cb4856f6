"""Each cache is shared by all rule sets and has a fixed size, so memory stays flat."""

from functools import lru_cache

remembered = lru_cache(16384)
