"""The formats' own words live with the engine, and are translated in this app's catalog."""

from arena.translation.catalogs import Text
from tablic.tournament.formats import Format


def texts() -> list[Text]:
    systems = [each.system for each in Format]
    return [
        Text(text) for each in systems for text in (each.title, each.ranking_note, each.diagram_note) if text
    ]
