"""Check that `zoo` is an installed copy, and that it holds every shipped model, whole."""

from pathlib import Path

import zoo

source = Path(__file__).parents[1] / "zoo"
assert Path(zoo.__file__).parent != source
names = [model.name for model in zoo.available()]
assert names == [path.parent.name for path in sorted(source.glob("pretrained/*/config.json"))]
for name in names:
    assert zoo.load(name).imagine(seed=0)[0].answer
