"""A class of subjects studies one stimulus, and recalls it at every position of the slider."""

import json
from typing import Annotated, Any, Self

import msgspec
import numpy as np

from zoo import domains
from zoo.errors import ZooError
from zoo.inputs import checks
from zoo.memory.betas import rounded
from zoo.memory.results import Recall
from zoo.recall.model import Model

STEPS, CLASS_SIZE = 16, 24
# What is sent of each recall. The rest is sent once, since a stimulus can be long.
OWN = ("seed", "beta", "bits", "recalled", "score")

type Beta = Annotated[float, msgspec.Meta(gt=0)]


class Request(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The class's seeds run up from `first`.

    β runs from `youngest` to `oldest`: by default, from the model's own to the end of its range.
    """

    stimulus: str | list[list[tuple[float, float]]]
    first: Annotated[int, msgspec.Meta(ge=0, le=10**9)] = 1
    options: dict[str, str | float | None] = {}
    youngest: Beta | None = None
    oldest: Beta | None = None

    @classmethod
    def of(cls, sent: Any) -> Self:
        try:
            return msgspec.convert(sent, cls)
        except msgspec.ValidationError as error:
            raise ZooError(f"This is not a request for recalls: {error}.") from error


def fade(model: Model, asked: Request) -> dict[str, Any]:
    """At each of the `steps`, a recall by each subject. `common` has the model and stimulus."""
    domain = domains.get(model.config.domain)
    # Where a stimulus is not text, a string would be taken for a file's name.
    if isinstance(asked.stimulus, str) != isinstance(example := domain.example(model.config), str):
        raise ZooError(f"A {domain.tasks.noun} is like {json.dumps(example)}.")
    options: dict[str, Any] = {
        checks.choice("An option", name, model.options): value
        for name, value in asked.options.items()
    }
    model.check([asked.stimulus])  # Alone, so that a refusal names no row.
    ends = asked.youngest or model.beta, asked.oldest or model.beta_range[1]
    betas = rounded(np.geomspace(*ends, STEPS), model.beta_range, 3)
    seeds = range(asked.first, asked.first + CLASS_SIZE)
    steps = model.recall_over_time([asked.stimulus] * CLASS_SIZE, betas, seed=seeds, **options)
    return {
        "common": {key: value for key, value in steps[0][0].to_dict().items() if key not in OWN},
        "steps": [[_own(r) | domain.demo_marks(r) for r in step] for step in steps],
    }


def _own(recall: Recall) -> dict[str, Any]:
    return {key: value for key, value in recall.to_dict().items() if key in OWN}
