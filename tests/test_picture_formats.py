"""Pictures of line art as stimuli."""

import gzip
import io
import struct
import zipfile
import zlib

import numpy as np
import pandas as pd
import pytest
from matplotlib import cbook
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

from benchmarks.ruled import jpeg
from zoo import ZooError
from zoo.sketch import formats, read_drawings, scoring, stimuli, write_drawings
from zoo.sketch.ruled import FIGURES

# It has no symmetry, so a picture that was turned or flipped would not match it.
FLAG = [stroke * 2 + [60, 20] for stroke in FIGURES["flag"]]


def drawn(strokes=FLAG, width=3, size=(300, 240), fill=None):
    """Black on white, and smoothed."""
    pen = ImageDraw.Draw(image := Image.new("L", (3 * size[0], 3 * size[1]), 255))
    for stroke in strokes:
        points = [tuple(point) for point in (3 * np.asarray(stroke) + 1).round()]
        if fill is not None:
            pen.polygon(points, fill)
        pen.line(points, 0, 3 * width)
        for point in points * bool(width):
            pen.circle(point, (3 * width - 1) / 2, 0)
    return image.reduce(3)


def distance(traced, strokes=FLAG):
    return scoring.score(stimuli.drawing(strokes), stimuli.drawing(traced)).chamfer


def clear(colour):
    image = Image.new("RGBA", PICTURE.size, colour)
    image.putalpha(ImageOps.invert(PICTURE))
    return image


def scanned(image, strength=0.8):
    """Under uneven light, with grain, specks, and a dark edge on two sides."""
    rng, pixels = np.random.default_rng(0), 1 - strength * (1 - np.asarray(image) / 255)
    y, x = np.indices(pixels.shape)
    pixels[rng.random(pixels.shape) < 2e-4] = 0.3
    pixels *= 0.95 - 0.4 * x / x.max()
    pixels[(x < 4 + y / 50) | (y > y.max() - 6)] = 0.1
    pixels += rng.normal(0, 0.02, pixels.shape)
    return Image.fromarray((255 * pixels.clip(0, 1)).astype(np.uint8))


PICTURE = drawn()
GREY = np.asarray(PICTURE)
TURNED = Image.Exif()
TURNED[0x0112] = 6


@pytest.mark.parametrize("name", FIGURES)
def test_a_ruled_figure_from_a_jpeg(name):
    content, scale, origin = jpeg(figure := FIGURES[name])
    traced = stimuli.drawing(Image.open(io.BytesIO(content)))
    assert distance([origin + scale * stroke for stroke in traced], figure) < 0.002
    assert len(traced) <= len(figure) + 1
    assert len(traced.points) <= sum(map(len, figure)) + 3


@pytest.mark.parametrize(
    ("name", "image", "options"),
    [
        ("grey.png", PICTURE, {}),
        ("rough.JPG", PICTURE, {"quality": 15}),
        ("chalk.png", ImageOps.invert(PICTURE), {}),
        ("yellow.png", ImageOps.colorize(PICTURE, "yellow", "white"), {}),
        ("blue on yellow.png", ImageOps.colorize(PICTURE, "blue", "yellow"), {}),
        ("white on grey.png", ImageOps.colorize(PICTURE, "white", "grey"), {}),
        ("black on clear.png", clear("black"), {}),
        ("white on clear.png", clear("white"), {}),
        ("grey and alpha.png", clear("black").convert("LA"), {}),
        ("palette.png", clear("navy").quantize(8), {}),
        ("one bit.png", Image.fromarray(GREY > 127), {}),
        ("sixteen bits.png", Image.fromarray(GREY.astype(np.uint16) * 200 + 9000), {}),
        ("cmyk.jpeg", PICTURE.convert("CMYK"), {}),
        ("turned.jpg", PICTURE.rotate(90, expand=True), {"exif": TURNED}),
        ("hairline.png", drawn(width=1), {}),
        ("thick.png", drawn(width=15), {}),
        ("scan.jpg", scanned(PICTURE), {}),
        ("pencil.jpg", scanned(PICTURE, 0.3), {}),
        ("marker.jpg", scanned(drawn(width=13)), {}),
        ("blackboard.jpg", ImageOps.invert(scanned(PICTURE)), {}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files(tmp_path, name, image, options):
    image.save(path := tmp_path / name, **options)
    (traced,) = read_drawings(path)
    assert distance(traced) < 0.004
    assert (traced.id, len(traced)) == (path.stem, 1)
    assert len(traced.points) <= 10


@pytest.mark.parametrize(
    "array",
    [
        GREY,
        GREY < 128,
        (GREY < 128).astype(int),
        GREY / 255,
        GREY.astype(np.float32),
        GREY[..., None],
        np.asarray(PICTURE.convert("RGB")) / 255,
        np.asarray(clear("white")),
    ],
)
def test_arrays(array):
    before = array.copy()
    assert distance(array) < 0.003
    assert np.array_equal(array, before)


def test_arrays_of_points_are_not_pictures():
    rng = np.random.default_rng(0)
    strokes = rng.integers(0, 255, (40, 40, 2), np.uint8)
    assert np.array_equal(list(stimuli.drawing(strokes)), strokes)
    moves = np.c_[rng.integers(-9, 9, (300, 2)), np.zeros(300)]
    assert stimuli.drawing(moves) == stimuli.from_stroke3(moves)


def test_a_small_figure_on_a_large_page(tmp_path):
    page = Image.new("L", (4000, 3001), 255)
    page.paste(PICTURE, (2500, 700))
    page.save(tmp_path / "page.jpg")
    assert distance(read_drawings(tmp_path / "page.jpg")[0], [FLAG[0] + [2500, 700]]) < 0.004


@pytest.mark.parametrize("name", ["five-pointed star", "square", "two shapes and a small one"])
def test_a_filled_shape_is_its_outline(name):
    shapes = [stroke * 2.2 + 10 for stroke in FIGURES[name]]
    traced = stimuli.drawing(drawn(shapes, width=0, fill=0))
    assert distance(traced, shapes) < 0.004
    assert len(traced) == len(shapes)


def test_lines_on_a_fill_and_dots_are_kept():
    face = [FIGURES["hexagon"][0] * 2 + 20, [[90, 160], [150, 160]], [[90, 90]], [[150, 90]]]
    for fill in ((255, 255, 255), (255, 255, 0)):
        image = ImageOps.colorize(drawn(face, width=5), "black", "white")
        ImageDraw.floodfill(image, (120, 120), fill, thresh=200)
        assert image.getpixel((120, 130)) == fill
        traced = stimuli.drawing(image)
        assert [len(stroke) for stroke in traced][1:] == [2, 1, 1]
        assert distance(traced, face) < 0.004


def test_a_dark_edge_is_reported_and_a_tight_crop_is_not_one(caplog):
    squares = [stroke * 2 + 1 for stroke in FIGURES["nested squares"]]
    assert distance(drawn(squares, size=(203, 203)), squares) < 0.003
    assert not caplog.text
    stimuli.drawing(scanned(PICTURE))
    assert "Left out a dark edge" in caplog.text


def test_photographs_are_refused():
    portrait = Image.open(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))
    mounted = ImageOps.expand(portrait, 300, "white")
    clouds = ndimage.gaussian_filter(np.random.default_rng(0).normal(0.5, 2, (200, 200)), 5)
    for photograph in (portrait, mounted, clouds):
        with pytest.raises(ZooError, match="looks like a photograph, not line art: "):
            stimuli.drawing(photograph)


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        (np.ones((50, 50)), "blank"),
        (np.zeros((50, 50, 4), np.uint8), "blank"),
        (scanned(drawn([])), "blank"),
        (Image.new("RGB", (0, 0)), "too narrow"),
        (np.full((50, 50), np.nan), "from 0 to 1 or from 0 to 255"),
        (GREY / 127.5 - 1, "not from -1 to 1"),
        (np.full((50, 50), "a"), "must hold numbers"),
        (np.zeros((3, 50, 50)), "A picture is an array of"),
        (np.broadcast_to(0, (9000, 9000)), "64 megapixels"),
    ],
)
def test_bad_pictures(picture, message):
    with pytest.raises(ZooError, match=message):
        stimuli.drawing(picture)


@pytest.mark.parametrize("kind", ["png", "jpeg"])
def test_damaged_files(tmp_path, kind):
    PICTURE.save(path := tmp_path / f"figure.{kind}")
    for content in (path.read_bytes()[:-200], b"<html>", b""):
        path.write_bytes(content)
        with pytest.raises(ZooError, match=f"figure.{kind}: .*damaged"):
            read_drawings(path)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", [8001, 10_000, 100_000])
def test_a_huge_picture_is_refused_from_its_header(tmp_path, side):
    PICTURE.save(path := tmp_path / "huge.png")
    content = bytearray(path.read_bytes())
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    path.write_bytes(content)
    with pytest.raises(ZooError, match="limit for a picture is 64 megapixels"):
        read_drawings(path)


def test_folders_and_archives(tmp_path, caplog):
    (folder := tmp_path / "figures").mkdir()
    PICTURE.save(folder / "a.png")
    PICTURE.save(folder / "b.jpg")
    (folder / "c.png.gz").write_bytes(gzip.compress((folder / "a.png").read_bytes()))
    with zipfile.ZipFile(tmp_path / "figures.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(folder / "b.jpg", "set/b.jpg")
    assert [drawing.id for drawing in read_drawings(folder)] == ["a", "b", "c.png"]
    assert [drawing.id for drawing in read_drawings(tmp_path / "figures.zip")] == ["b"]

    write_drawings([FIGURES["house"]], folder / "train.ndjson")
    house = [stimuli.drawing(FIGURES["house"])]
    assert read_drawings(folder) == list(formats.drawings(folder)) == house
    assert "Left out: 3 pictures beside other files" in caplog.text


def test_a_model_takes_pictures(shipped, command, tmp_path):
    pen, traced = shipped("sketch"), stimuli.drawing(PICTURE)
    PICTURE.save(path := tmp_path / "figure.png")
    results = [pen.recall(GREY, seed=0), *pen.recall_many([path, str(path), PICTURE, GREY], seed=0)]
    assert all(result.shown == traced for result in results)
    assert command("recall", "sketch", path, "--json")[0]["stimulus"] == traced.tolist()

    (tmp_path / "design.csv").write_text("file,condition\nfigure.png,a\n")
    for design in (tmp_path / "design.csv", pd.DataFrame({"stimulus": [PICTURE]})):
        assert len(pen.simulate(design, subjects=1, seed=0)) == 1
