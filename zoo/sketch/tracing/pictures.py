"""A picture of line art as strokes: from a PNG or JPEG file, a PIL image or an array."""

import contextlib
import warnings
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from zoo.errors import ZooError
from zoo.sketch.tracing import ink, lines

# A 600 dpi scan of A4 has 35 million.
MAX_PIXELS = 64_000_000
_TOO_LARGE = f"The limit for a picture is {MAX_PIXELS // 10**6} megapixels"
# A JPEG is quicker to decode at a half or a quarter of its size, while its sides stay over this.
_ENOUGH = 1500


def from_file(binary: IO[bytes], name: str) -> list[np.ndarray]:
    """Strokes in pixels of the upright picture, with the top left pixel's centre at (0, 0)."""
    with _decoding():
        image = Image.open(binary, formats=("PNG", "JPEG"))
        _check_size(*image.size)
        width = image.width
        image.draft(None, (_ENOUGH, _ENOUGH))
        shrunk = round(width / image.width)
        plain = _plain(image)
    return [(stroke + 0.5) * shrunk - 0.5 for stroke in _strokes(plain, name)]


def from_memory(picture: Any) -> list[np.ndarray]:
    """As `from_file`, for a PIL image or an array of (height, width) or (height, width, bands)."""
    given = isinstance(picture, Image.Image)
    _check_size(*(picture.size if given else picture.shape[1::-1]))
    image = picture if given else _from_array(np.asarray(picture))
    with _decoding():
        plain = _plain(image)
    return _strokes(plain, "the picture")


def _strokes(image: Image.Image, name: str) -> list[np.ndarray]:
    if (found := ink.find(image, name)) is None:
        return []
    traced = lines.strokes(found.mask, found.darker)
    return [found.corner + (line + 0.5) * found.step - 0.5 for line in traced]


@contextlib.contextmanager
def _decoding() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            yield
    except ZooError:
        raise
    except Image.DecompressionBombError as error:
        raise ZooError(f"{_TOO_LARGE}. Scale this one down.") from error
    except UnidentifiedImageError as error:
        raise ZooError("This is not a PNG or JPEG picture, or it is damaged.") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise ZooError(f"This picture is damaged ({error}).") from error


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise ZooError(f"{_TOO_LARGE}, and this one is {width:,} × {height:,}. Scale it down.")
    if min(width, height) < max(4, max(width, height) / 100):
        raise ZooError(f"A picture of {width:,} × {height:,} pixels is too narrow. Add a margin.")


def _from_array(pixels: np.ndarray) -> Image.Image:
    """White is 1, 255 or 65,535: the first that no value passes."""
    tops = (1, 255, 65_535) if pixels.dtype.kind in "iu" else (1, 255)
    if pixels.dtype.kind not in "biuf":
        raise ZooError(f"A picture's array must hold numbers, not {pixels.dtype}.")
    low, high = float(pixels.min()), float(pixels.max())
    # Resampling overshoots a little.
    top = next((top for top in tops if -0.25 * top <= low <= high <= 1.25 * top), None)
    if top is None or low < -0.25 * high:
        raise ZooError(
            f"A picture's values run from 0 to 1 or from 0 to 255, not from {low:g} to {high:g}."
        )
    if top != 255 or pixels.dtype != np.uint8:
        pixels = (pixels.astype(np.float32) * (255 / top) + 0.5).clip(0, 255).astype(np.uint8)
    return Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)


def _plain(image: Image.Image) -> Image.Image:
    """Upright and opaque, in 8-bit grey or RGB."""
    image = ImageOps.exif_transpose(image) or image
    if image.mode.startswith(("I", "F")):  # Pillow would clip these, not scale them.
        image = _from_array(np.asarray(image))
    if image.has_transparency_data:
        image = _on_a_ground(image.convert("RGBA"))
    mode = "L" if image.mode in ("1", "L") else "RGB"
    return image if image.mode == mode else image.convert(mode)


def _on_a_ground(image: Image.Image) -> Image.Image:
    """On white, unless all that shows is too pale for that."""
    alpha = image.getchannel("A")
    most = np.flatnonzero(alpha.histogram())[-1]
    counts = np.array(image.histogram(alpha.point(lambda a: int(a > most / 2)))).reshape(4, 256)
    pale = counts[:3, :192].sum() < counts[3].sum() / 1000
    ground = Image.new("RGB", image.size, "black" if pale else "white")
    ground.paste(image, mask=alpha)
    return ground
