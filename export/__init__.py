"""How models are released: `python -m export --help`."""
