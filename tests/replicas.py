"""Train each domain's tiny network under a strategy, and save a batch's loss and gradients.

python replicas.py one|mirrored|multi_worker OUTPUT DOMAIN=DATA ...
"""

import sys

import numpy as np
import tensorflow as tf
from cases import CASES

from zoo.fit import plans

kind, output, *pairs = sys.argv[1:]
if kind == "mirrored":
    [cpu] = tf.config.list_physical_devices("CPU")
    tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
    strategy = tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])
elif kind == "multi_worker":
    strategy = tf.distribute.MultiWorkerMirroredStrategy()
else:
    strategy = tf.distribute.OneDeviceStrategy("CPU:0")

from zoo.fit import batches, distributed, loop  # noqa: E402

# Low enough to bite, since Keras would clip each replica's gradient by itself.
loop.CLIP_NORM = 1.0
results = {}
for domain, data in (pair.split("=") for pair in pairs):
    preset, dataset = plans.plan(
        domain, data, "default", CASES[domain].tiny | {"epochs": 1, "batch_size": 33}
    )
    vae, record = loop.fit(domain, dataset, preset, progress=False, strategy=strategy)
    rng = np.random.default_rng(0)
    batch = batches.with_noise(dataset.training.batch(np.arange(33), rng), vae.network, rng)
    step = tf.function(lambda batch, vae=vae: strategy.run(distributed.gradients, (vae, batch)))
    means, gradients = strategy.experimental_local_results(step(batch))[0]
    results |= {
        f"{domain} replicas": record["devices"],
        f"{domain} losses": [means["loss"], *record["last_epoch"].values()],
        f"{domain} gradients": np.concatenate([np.ravel(g) for g in gradients]),
        f"{domain} weights": np.concatenate([np.ravel(w) for w in vae.named_arrays().values()]),
    }
np.savez(output, **results)
