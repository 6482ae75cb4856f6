"""Plays many sampled deals out at once, in NumPy. Import it at the top of a bot: NumPy is slow to load."""

from tablic.simulation.playouts import leads, play_out

__all__ = ["leads", "play_out"]
