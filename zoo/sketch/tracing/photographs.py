"""Telling a photograph from line art, which is even ink on a plain ground."""

from typing import NoReturn

import numpy as np
from scipy import ndimage
from skimage import measure

from zoo.errors import ZooError

# How much the tone may vary, as a share of the ink's contrast: in the ground, and in a fill.
MAX_RELIEF, MAX_SHADING = 0.03, 0.15
MAX_MARKS, MAX_EXITS = 300, 12


def refuse(
    grey: np.ndarray, contrast: np.ndarray, ink: np.ndarray, edges: np.ndarray, zoom: float
) -> None:
    """Raise an error that says why this is no line art. The page was enlarged by `zoom`."""
    fringe = 2 * round(3 * max(zoom, 1)) + 3
    strength = np.quantile(contrast[ink], 0.75) if ink.any() else 0.5
    middle = np.zeros_like(ink)
    middle[*(slice(side // 4, side - side // 4) for side in ink.shape)] = True
    if edges[middle].mean() > 0.05:
        _refuse("a mass of tone reaches from its edge to its middle")

    # Whatever lies around the sheet is not judged.
    for box in ndimage.find_objects(ink.view(np.uint8)):
        middle[box] = True
    clear = ~ndimage.maximum_filter(ink | edges, fringe)
    near, wide = (_mean(grey, clear, max(ink.shape) // parts) for parts in (70, 18))
    relief = abs(near - wide)[clear & middle] / max(np.median(grey), 0.2)
    if relief.size and np.quantile(relief, 0.7) > MAX_RELIEF * strength:
        _refuse("it has shading or texture where a drawing has plain paper")

    inside = ndimage.minimum_filter(ink, fringe + 2)
    if inside.sum() > ink.sum() / 5:
        soft = ndimage.gaussian_filter(grey, 1.5)
        low, high = np.quantile(soft[inside], [0.15, 0.85])
        # Flat fills of several colours differ too, but only where they meet.
        slope = np.median(np.hypot(*np.gradient(soft))[inside]) * max(ink.shape)
        if high - low > MAX_SHADING * strength and slope > 0.3:
            _refuse("its shapes are shaded, where a drawing has lines or flat fills")

    if (marks := measure.label(ink).max()) > MAX_MARKS:
        _refuse(f"it has {marks:,} separate marks")
    if measure.label(ink & ndimage.maximum_filter(edges, 3)).max() > MAX_EXITS:
        _refuse("its pattern runs off its edges")


def _mean(values: np.ndarray, counted: np.ndarray, window: int) -> np.ndarray:
    """Around each pixel, over the pixels that are `counted`."""
    share = ndimage.uniform_filter(counted.astype(np.float32), window)
    return ndimage.uniform_filter(values * counted, window) / np.maximum(share, 1e-6)


def _refuse(reason: str) -> NoReturn:
    raise ZooError(
        f"This looks like a photograph, not line art: {reason}. Give a drawing of lines on a "
        "plain ground, and crop away whatever is around it."
    )
