"""Fitting under a `tf.distribute` strategy, with the loss and gradients of one device.

Keras's own `fit` fails across workers, sums an added loss over the replicas, gives them all the
same noise, and clips each one's gradient before it adds them. So this is a loop of its own.
"""

import functools
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from zoo.errors import ZooError
from zoo.fit.batches import Batches, with_noise
from zoo.memory.channel import Tensor
from zoo.vae import Batch, BetaVAE


def gradients(vae: BetaVAE, batch: Batch) -> tuple[dict[str, Tensor], list[Tensor]]:
    """In a replica: take its share of a whole batch, and give that batch's means and gradients."""
    context = tf.distribute.get_replica_context()
    replica, replicas = context.replica_id_in_sync_group, context.num_replicas_in_sync
    rows = tf.cast(tf.shape(batch["noise"])[0], tf.float32)
    mine = {name: column[replica::replicas] for name, column in batch.items()}
    with tf.GradientTape() as tape:
        terms = vae.terms(mine, mine["beta_share"], mine["noise"], training=True)
        sums = {name: tf.reduce_sum(values) / rows for name, values in terms.items()}
        scaled = vae.optimizer.scale_loss(sums["loss"])
    own = tape.gradient(scaled, vae.trainable_weights, unconnected_gradients="zero")
    means, whole = context.all_reduce("SUM", (sums, [tf.convert_to_tensor(g) for g in own]))
    return means, whole


def fit(
    strategy: Any,
    vae: BetaVAE,
    batches: Batches,
    held_out: Batches | None,
    callbacks: Sequence[keras.callbacks.Callback],
    verbose: int,
) -> None:
    """Train on `batches`, which every worker makes alike."""
    replicas = strategy.num_replicas_in_sync
    if batches.size < replicas:
        raise ZooError(f"A batch of {batches.size} cannot be shared among {replicas} devices.")

    def update(batch: Batch) -> dict[str, Tensor]:
        means, whole = gradients(vae, batch)
        # The optimiser adds the replicas' gradients again, after clipping each to its share.
        vae.optimizer.apply([g / replicas for g in whole], vae.trainable_weights)
        return means

    @functools.partial(tf.function, reduce_retracing=True, autograph=False)
    def step(batch: Batch) -> dict[str, Tensor]:
        return strategy.experimental_local_results(strategy.run(update, (batch,)))[0]

    steps, epochs = batches.steps, batches.epochs
    calls = keras.callbacks.CallbackList(
        list(callbacks),
        add_progbar=verbose > 0,
        model=vae,
        verbose=verbose,
        epochs=epochs.stop,
        steps=steps,
    )
    validate = held_out.measure(vae) if held_out else None
    vae.stop_training = False
    calls.on_train_begin()
    for done, epoch in enumerate(epochs):
        calls.on_epoch_begin(epoch)
        logs: dict[str, float] = {}
        for number in range(steps):
            rng = np.random.default_rng([batches.seed, epoch, number + 1, 1])
            means = step(with_noise(batches[done * steps + number][0], vae.network, rng))
            logs = {
                k: (logs.get(k, 0) * number + float(v)) / (number + 1) for k, v in means.items()
            }
            calls.on_train_batch_end(number, logs)
            if vae.stop_training:
                break
        if validate:
            logs |= {f"val_{name}": mean for name, mean in validate(None).items()}
        calls.on_epoch_end(epoch, logs)
        if vae.stop_training:
            break
    calls.on_train_end()
