"""The two names that the kit needs from `typing`, whose import would add a fifth to every bot's start-up."""

from collections import namedtuple

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import Any, NamedTuple
else:
    Any = object

    class _BuildsNamedTuple(type):
        def __new__(cls, name, bases, namespace):
            if not bases:
                return super().__new__(cls, name, bases, namespace)
            fields = type(name, (), namespace).__annotations__
            defaults = [namespace.pop(field) for field in fields if field in namespace]
            return type(name, (namedtuple(name, fields, defaults=defaults),), namespace | {"__slots__": ()})

    class NamedTuple(metaclass=_BuildsNamedTuple):
        pass


__all__ = ["TYPE_CHECKING", "Any", "NamedTuple"]
