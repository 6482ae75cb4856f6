"""A released migration names this default here."""

from arena.series.models import usual_points

__all__ = ["usual_points"]
