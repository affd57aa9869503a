"""Check that `zoo` is an installed copy, and that it holds every model and data file, whole."""

from pathlib import Path

import zoo

source = Path(__file__).parents[1] / "zoo"
assert Path(zoo.__file__).parent != source
names = [model.name for model in zoo.available()]
assert names == [path.parent.name for path in sorted(source.glob("pretrained/*/config.json"))]
for name in names:
    assert zoo.load(name).imagine(seed=0)[0].answer
for file in [
    *source.glob("*/*.csv*"),
    *source.glob("*/*.html"),
    *source.glob("demo/static/*"),
    *source.glob("*/data/*"),
]:
    assert (Path(zoo.__file__).parent / file.relative_to(source)).is_file(), file
