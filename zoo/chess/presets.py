"""The chess networks, and the words for their model cards."""

from zoo.domains.presets import CardText, Fitting, Preset, Tuning

PRESETS = {
    "default": Preset(
        "dense",
        {"latents": 96, "width": 384, "depth": 3, "activation": "silu", "residual": True},
        beta_range=(0.02, 2.5),
        beta=0.05,
        fitting=Fitting(epochs=10, batch_size=256, learning_rate=2e-3, weight_decay=0.3, tilt=0.45),
    ),
    # Methods, Chess-VAE. The paper does not say how long it trained.
    "paper": Preset(
        "dense",
        {"latents": 64, "width": 3000, "depth": 2, "activation": "sigmoid", "residual": False},
        beta_range=(1e-4, 1e-4),
        beta=1e-4,
        fitting=Fitting(epochs=20, batch_size=65, learning_rate=1e-4, anneal=False),
    ),
}

TUNING = Tuning(
    Fitting(epochs=4, batch_size=256, learning_rate=5e-4, weight_decay=0.3), 600_000, 0.6
)

CARD = CardText(
    summary="A β-VAE that recalls a chess position, with errors shaped by the games it has seen.",
    limits="It remembers where the pieces stand, and not whose move it is. By default it leaves "
    "off the pieces that it is unsure of, and sets up one king a side at most, but it knows no "
    "other rule, so a recalled position may be illegal. Skill is a share of 250,000 training "
    "positions, not a rating. Subjects are draws from one network, not independent people.",
)
