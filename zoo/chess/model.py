"""The chess model."""

from zoo.recall.model import Model


class ChessModel(Model):
    """Recalls the most likely piece on each square, if its probability reaches `certainty`."""
