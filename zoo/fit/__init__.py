"""Training and fine-tuning, on TensorFlow or JAX."""
