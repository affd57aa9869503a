"""A model at rest: its config, folder and card, on disk or on the Hub."""
