"""Memory for chess positions, and the stimuli to test it with."""

from zoo.chess.stimuli import Positions, read_positions, scattered, shuffled

__all__ = ["Positions", "read_positions", "scattered", "shuffled"]
