"""The text networks, and the words for their model cards."""

from zoo.domains.presets import CardText, Fitting, Preset, Tuning

_MIAO = {
    "latents": 50,
    "width": 500,
    "depth": 1,
    "decoder_depth": 0,
    "activation": "tanh",
    "log_counts": False,
    "dropout": 0.0,
    "unigram_bias": False,
}

PRESETS = {
    "default": Preset(
        "sparse",
        {
            "latents": 432,
            "gist": 144,
            "width": 256,
            "depth": 1,
            "negatives": 1024,
            "verbatim_beta": 0.15,
        },
        beta_range=(0.01, 5.0),
        beta=0.17,
        fitting=Fitting(epochs=4, batch_size=1024, learning_rate=2e-3, weight_decay=0.05),
    ),
    # A topic model of whole documents over a small vocabulary, at the β where the loss is the ELBO.
    "documents": Preset(
        "dense",
        _MIAO | {"log_counts": True, "dropout": 0.3, "unigram_bias": True},
        beta_range=(1.0, 1.0),
        beta=1.0,
        fitting=Fitting(epochs=100, batch_size=128, learning_rate=3e-3, weight_decay=0.07),
    ),
    # Miao, Yu & Blunsom (2016), with the settings in their code. They update the encoder and the
    # decoder in turns; here both train together.
    "miao": Preset(
        "dense",
        _MIAO,
        beta_range=(1.0, 1.0),
        beta=1.0,
        fitting=Fitting(epochs=300, batch_size=64, learning_rate=5e-5, anneal=False),
    ),
    # Methods, Text-VAE. The paper does not say how long it trained.
    "paper": Preset(
        "dense",
        _MIAO
        | {"latents": 100, "width": 2000, "depth": 2, "decoder_depth": 2, "activation": "sigmoid"},
        beta_range=(0.1, 0.1),
        beta=0.1,
        fitting=Fitting(epochs=10, batch_size=100, learning_rate=1e-5, anneal=False),
    ),
}

TUNING = Tuning(Fitting(epochs=8, batch_size=512, learning_rate=1e-3), 250_000, 0.6)

CARD = CardText(
    summary="A β-VAE that recalls a word list, with false memories of related words.",
    limits="It keeps no word order, so it has no primacy or recency effect. It knows only its "
    "vocabulary, and its associations, stereotypes included, are those of its corpus. Its config "
    "lists that vocabulary with counts. Subjects are draws from one network, not people.",
)
WORD_CARD = CardText(
    summary="It recalls and recognises word lists as people do: in order, with few intrusions, and "
    "with false memories of related words.",
    limits="It was fitted to English-speaking adults, on lists of 12 to 40 nouns, shown 1 to 4 s "
    "apart and tested within seconds. Its associations, stereotypes included, are those of "
    "American students and of a sentence encoder, and are measured for only some of its words. It "
    "knows spelling and not sound, and nothing carries over from one list to the next. Its config "
    "lists its vocabulary with counts.",
)
