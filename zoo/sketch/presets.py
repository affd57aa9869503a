"""The sketch networks, and the words for their model cards."""

from zoo.domains.presets import CardText, Fitting, Preset, Tuning

PRESETS = {
    "default": Preset(
        "strokes",
        {
            "gist": 32,
            "encoder_width": 64,
            "decoder_width": 256,
            "mixtures": 10,
            "encoder_norm": False,
            "decoder_norm": False,
            "dropout": 0.0,
            "aligned": True,
            "verbatim_beta": 0.1,
            "gist_beta": 2.0,
        },
        beta_range=(0.01, 3.0),
        beta=0.04,
        fitting=Fitting(epochs=20, batch_size=96, learning_rate=4e-3, weight_decay=0.05, tilt=-0.5),
    ),
    # It sees only the ink. With no copy of the points, it needs long training on many drawings.
    "ink": Preset(
        "ink",
        {
            "gist": 96,
            "detail": 6,
            "sight_width": 128,
            "sight_depth": 2,
            "hand_width": 256,
            "hand_depth": 4,
            "gist_beta": 2.5,
            "detail_beta": 0.055,
        },
        beta_range=(0.01, 3.0),
        beta=0.04,
        fitting=Fitting(epochs=100, batch_size=512, learning_rate=2e-3, weight_decay=0.05),
    ),
    # Magenta's default sizes, at the β of the paper's Fig 3. It has no labels: the paper trains one
    # for each.
    "paper": Preset(
        "strokes",
        {
            "gist": 128,
            "encoder_width": 256,
            "decoder_width": 512,
            "mixtures": 20,
            "encoder_norm": False,
            "decoder_norm": False,
            "dropout": 0.1,
            "aligned": False,
        },
        beta_range=(2.0, 2.0),
        beta=2.0,
        fitting=Fitting(epochs=20, batch_size=100, learning_rate=1e-3, anneal=False),
    ),
}

TUNING = Tuning(
    Fitting(epochs=10, batch_size=64, learning_rate=2e-3, weight_decay=0.05), 45_000, 0.25
)

CARD = CardText(
    summary="A β-VAE that redraws a line drawing, bent toward any label it is given.",
    limits="The paper trained on 75,000 drawings for each label: compare the counts under Data. A "
    "network of strokes (Sketch-RNN) reads them in the order that they were drawn, so the same "
    "picture drawn in another order is another stimulus. A recall has up to 250 points. Subjects "
    "are draws from one network, not people.",
)
