"""TensorFlow Probability's distributions, on whichever back end Keras is using."""

import keras

if keras.backend.backend() == "jax":
    from tensorflow_probability.substrates.jax import distributions as tfd
else:
    from tensorflow_probability import distributions as tfd

__all__ = ["tfd"]
