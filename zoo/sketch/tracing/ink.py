"""Which of a picture's pixels are ink, and not paper, shade, dirt or a scanner's edge."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage
from skimage import filters, measure, morphology

from zoo.inputs import files
from zoo.sketch.tracing import photographs

# The longer side, in pixels, at which the page is searched, its light judged, and a figure traced.
PAGE, LIGHT, FIGURE = 1000, 200, 700
# Contrast is the share of the paper's light that a pixel takes away. Less than this is no ink.
FAINTEST = 0.04
Box = tuple[float, float, float, float]


class Ink(NamedTuple):
    """A figure's `mask`, and what of it is `darker` than its filled shapes.

    They start at `corner` in the picture, and their pixels are `step` apart.
    """

    mask: np.ndarray
    darker: np.ndarray
    corner: np.ndarray
    step: np.ndarray


def find(image: Image.Image, name: str) -> Ink | None:
    """The ink of a grey or RGB picture, or None if it is blank. A photograph is an error."""
    page = _fitted(image, min(max(*image.size, LIGHT), PAGE))
    dark_on_light = _polarity(page)
    page = dark_on_light(page)
    paper = _paper(page)
    contrast = _contrast(page, _fitted(paper, page.size), 0.6)
    grain = _grain(contrast)
    ink = _inked(contrast, grain)
    clean = grain < 0.002
    if (edges := _edges(ink, clean)).any():
        ink = _inked(contrast * ~edges, grain)
    ink = _without_specks(ink, clean)
    photographs.refuse(_levels(page).mean(axis=0), contrast, ink, edges, page.width / image.width)
    if not ink.any():
        return None
    if edges.any():
        files.logger.warning("Left out a dark edge of %s.", name)

    # A second look, at the figure alone, so that its share of the page does not matter.
    box = _box(ink)
    close = dark_on_light(_fitted(image, FIGURE, box))
    near = _fitted(Image.fromarray(ndimage.maximum_filter(ink, 5)), close.size, box)
    mask = _inked(_contrast(close, _fitted(paper, close.size, box), 1) * np.asarray(near), grain)
    corner, end = np.reshape(box, (2, 2)) * image.size
    return Ink(mask, _darker(close, mask), corner, (end - corner) / close.size)


def _fitted(
    image: Image.Image, size: int | tuple[int, int], box: Box = (0, 0, 1, 1)
) -> Image.Image:
    """A `box` of the image, in shares of its sides, at a size or with a longer side of `size`."""
    left, top, right, bottom = np.multiply(box, image.size * 2).tolist()
    if isinstance(size, int):
        scale = size / max(right - left, bottom - top)
        size = max(round((right - left) * scale), 1), max(round((bottom - top) * scale), 1)
    return image.resize(size, Image.Resampling.BILINEAR, (left, top, right, bottom), 2)


def _levels(image: Image.Image) -> np.ndarray:
    """(bands, height, width), from 0 to 1."""
    return np.stack([np.asarray(band, np.float32) for band in image.split()]) / 255


def _rim(values: np.ndarray) -> np.ndarray:
    return np.r_[values[0], values[-1], values[:, 0], values[:, -1]]


def _polarity(page: Image.Image) -> Callable[[Image.Image], Image.Image]:
    """What makes the ink of this page darker than its paper in every band."""
    bands = _levels(_fitted(page, 2 * LIGHT))
    light = _is_light_on_dark(bands.mean(axis=0))
    # Blue ink on yellow is dark in two bands and light in the third, which is passed over.
    agree = [n for n, band in enumerate(bands) if _is_light_on_dark(band) == light] or [0, 1, 2]

    def dark_on_light(image: Image.Image) -> Image.Image:
        split = (ImageOps.invert(image) if light else image).split()
        return Image.merge(image.mode, [split[n] for n in (agree * 3)[: len(split)]])

    return dark_on_light


def _is_light_on_dark(grey: np.ndarray) -> bool:
    # The very rim may be a scanner's edge, or the line of a drawing that was cropped to its ink.
    inner = tuple(slice(side // 25, side - side // 25) for side in grey.shape)
    ground, rim = np.median(grey), np.median(_rim(grey[inner]))
    uneven = np.median(abs(grey - ground)) > 0.005
    if uneven or abs(ground - rim) > 0.02:
        # The light is uneven, or there is a surround. The ink is then whatever is thin.
        around = ndimage.median_filter(grey[::16, ::16], 9).repeat(16, 0).repeat(16, 1)
        around = around[: grey.shape[0], : grey.shape[1]]
        thin = 41 if uneven else 15
        dark = np.minimum(ndimage.grey_closing(grey, thin), around) - grey
        light = grey - np.maximum(ndimage.grey_opening(grey, thin), around)
        darker, lighter = ((side[inner].clip(0) ** 3).sum() for side in (dark, light))
        if max(darker, lighter) > 2 * min(darker, lighter):
            return bool(lighter > darker)
    return bool(((grey - rim) ** 3).sum() > 0)


def _paper(page: Image.Image) -> Image.Image:
    """The page as it would be with nothing drawn on it."""
    bands = []
    for band in _levels(_fitted(page, LIGHT)):
        usual = np.quantile(band, 0.75)
        # Closing takes out the lines. A filled shape is then a hollow, and shade reaches the rim.
        closed = ndimage.grey_closing(np.pad(band, 9, "edge"), 9)[9:-9, 9:-9]
        seed = closed.copy()
        seed[1:-1, 1:-1] = closed.max()
        level = ndimage.minimum_filter(morphology.reconstruction(seed, closed, "erosion"), 3)
        # No shade is this deep.
        deep = ndimage.maximum_filter(level < 0.35 * usual, 5)
        if deep.any() and not deep.all():
            level = level[*ndimage.distance_transform_edt(deep, None, False, True)]
        bands.append(Image.fromarray((level * 255).round().astype(np.uint8)))
    return Image.merge(page.mode, bands)


def _contrast(image: Image.Image, paper: Image.Image, blur: float) -> np.ndarray:
    """In whichever band it is greatest, so that any colour of ink counts."""
    clear = _levels(paper)
    # A band in which the paper is dark holds little but noise.
    shares = (clear - _levels(image)) / np.maximum(clear.max(axis=0), 0.2)
    return ndimage.gaussian_filter(shares.max(axis=0), blur)


def _grain(contrast: np.ndarray) -> float:
    """How much the paper's own contrast varies, judged where there is least ink."""
    return float(np.diff(np.quantile(contrast[::2, ::2], [0.05, 0.3]))[0])


def _inked(contrast: np.ndarray, grain: float) -> np.ndarray:
    """What stands out from the grain, and is not much fainter than the main lines."""
    floor = max(FAINTEST, 5 * grain)
    rough = contrast > max(floor, contrast.max() / 5)
    if not rough.any():
        return rough
    usual = np.quantile(contrast[morphology.skeletonize(rough)], 0.75)
    return filters.apply_hysteresis_threshold(
        contrast, max(floor, 0.3 * usual), max(1.5 * floor, 0.4 * usual)
    )


def _edges(ink: np.ndarray, clean: bool) -> np.ndarray:
    """Marks that lie along the picture's rim: a scanner's lid, or the table under the sheet."""
    marks = measure.label(ink)
    touching = np.bincount(_rim(marks), minlength=marks.max() + 1)[1:]
    along = touching > _extents(marks) / 2
    edges = np.r_[False, along][marks]
    if clean and edges.any():
        # A drawing that was cropped to its ink lies along the rim too, in the same pen as the rest.
        rest = ink & ~edges
        if not rest.any() or 0.4 < _width(edges) / _width(rest) < 1.6:
            return np.zeros_like(ink)
    # A line that runs into an edge is still a line.
    thin = ~ndimage.grey_opening(edges, 15)
    edges[15:-15, 15:-15] &= ~thin[15:-15, 15:-15]
    return ndimage.maximum_filter(edges, 15)


def _darker(close: Image.Image, mask: np.ndarray) -> np.ndarray:
    """What is drawn on a coloured or grey fill."""
    grey = _levels(close).mean(axis=0)
    filled = ndimage.minimum_filter(mask, FIGURE // 12)
    return mask & (grey < (np.median(grey[filled]) - 0.2 if filled.any() else 0))


def _extents(marks: np.ndarray) -> np.ndarray:
    """The longer side of each labelled mark."""
    return np.array([max(marks[box].shape) for box in ndimage.find_objects(marks)])


def _width(ink: np.ndarray) -> float:
    """The mean width of some lines."""
    return ink.sum() / max(morphology.skeletonize(ink).sum(), 1)


def _without_specks(ink: np.ndarray, clean: bool) -> np.ndarray:
    """A dot is a speck if it is finer than the pen, or far from the figure on a dirty page."""
    marks = measure.label(ink)
    areas, extents = np.bincount(marks.ravel())[1:], _extents(marks)
    if not ink.any() or extents.max() < max(ink.shape) / (120 if clean else 50):
        return np.zeros_like(ink)
    large = extents > extents.max() / 10
    # A filled shape has no pen's width to go by.
    pen = min(_width(main := np.r_[False, large][marks]), extents.max() / 40)
    kept = large | (areas > (0.6 if clean else 0.8) * pen**2)
    if not (clean and kept.all()):
        reach = np.ptp(places := np.argwhere(main), axis=0).max() // 4
        low, high = (places.min(axis=0) - reach).clip(0), places.max(axis=0) + reach
        near = np.isin(np.arange(len(areas)) + 1, marks[low[0] : high[0], low[1] : high[1]])
        kept &= near | large | (extents > 5 * pen)
    return np.r_[False, kept][marks]


def _box(ink: np.ndarray) -> Box:
    """Around the ink, in shares of the picture's sides."""
    places = np.argwhere(ink)[:, ::-1]
    corners = np.array([places.min(axis=0) - 3, places.max(axis=0) + 4]) / ink.shape[::-1]
    return tuple(corners.clip(0, 1).ravel().tolist())
