"""Trains the networks of `expert`. The command is `python -m tablic.house.train_expert`."""
