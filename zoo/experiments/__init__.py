"""The paper's model panels, remade with the shipped models."""

from zoo.experiments.report import reproduce

__all__ = ["reproduce"]
