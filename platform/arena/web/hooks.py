"""Lets an app add to the apps below it, which never import it.

A lower app makes a `Hook`, and reads it. A higher one adds to it, in its own `declarations.py`.
"""

import functools
from collections.abc import Iterator
from typing import Generic, TypeVar

from django.utils.module_loading import autodiscover_modules

Item = TypeVar("Item")


class Hook(Generic[Item]):
    """What the apps have declared of one kind, in the order of INSTALLED_APPS."""

    def __init__(self) -> None:
        self._items: list[Item] = []

    def add(self, item: Item) -> Item:
        self._items.append(item)
        return item

    def __iter__(self) -> Iterator[Item]:
        load_declarations()
        return iter(self._items)


@functools.cache
def load_declarations() -> None:
    """Imports every app's declarations. It waits for the first use, so that short commands start quickly."""
    autodiscover_modules("declarations")
