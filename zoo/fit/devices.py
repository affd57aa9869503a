"""What there is to train on, and the precision that suits it."""

from typing import Any

from zoo.inputs import checks
from zoo.recall.runtime import import_tensorflow


def strategy_for(choice: Any) -> Any:
    """A `tf.distribute` strategy from itself or its name, or None. Call it before any op runs."""
    if choice is None:
        return None
    kinds = import_tensorflow().distribute
    named = {"mirrored": kinds.MirroredStrategy, "multi_worker": kinds.MultiWorkerMirroredStrategy}
    return (
        choice
        if isinstance(choice, kinds.Strategy)
        else named[checks.choice("strategy", choice, named)]()
    )


def best_precision() -> str:
    """bfloat16 on a GPU that has it (Ampere or later), float16 on any other, float32 on a CPU."""
    capability = gpu_capability()
    if capability is None:
        return "float32"
    return "mixed_bfloat16" if capability >= 8 else "mixed_float16"


def gpu_capability() -> int | None:
    """The first GPU's major compute capability: 0 if it reports none, None without a GPU."""
    import keras

    if keras.backend.backend() == "jax":
        import jax

        gpus = [device for device in jax.devices() if device.platform == "gpu"]
        major = str(getattr(gpus[0], "compute_capability", "")).split(".")[0] if gpus else None
        return None if major is None else int(major) if major.isdigit() else 0

    import tensorflow as tf

    gpus = tf.config.get_visible_devices("GPU")
    if not gpus:
        return None
    return int(tf.config.experimental.get_device_details(gpus[0]).get("compute_capability", [0])[0])
