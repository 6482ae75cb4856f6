"""Re-exports `usual_points`, which a released migration imports from here."""

from arena.series.models import usual_points

__all__ = ["usual_points"]
