"""A fourth domain in one file: memory for strings of digits. No shared code knows of it.

Its trace has a slot for each digit, its codes are frozen, and its read-out has a weight of its own.
"""

import dataclasses
import functools
import json
from pathlib import Path

import keras
import numpy as np
import pytest
import served
import tensorflow as tf
from keras import ops
from rich.text import Text

import zoo
from zoo import domains
from zoo.domains.examples import Dataset, Table
from zoo.domains.options import Flag, Option
from zoo.domains.presets import CardText, Fitting, Preset, Tuning
from zoo.inputs import checks
from zoo.lab.stimuli import Row
from zoo.lab.tasks import Tasks
from zoo.program.graph import Graph, column, unless
from zoo.recall.ends import Ends
from zoo.vae import Network

LONGEST = 60
FITTING = Fitting(epochs=4, batch_size=16, learning_rate=0.05)


class DigitNetwork(Network):
    slotted = True

    def __init__(self, latents):
        super().__init__(name="network")
        self.latents = latents
        codes = keras.initializers.Constant(3 * np.eye(10, latents))
        self.codes = self.add_weight((10, latents), codes, trainable=False, name="codes")
        self.bias = self.add_weight((10,), "zeros", name="bias")

    def example(self):
        return {"digits": np.zeros((1, 1), "int32")}

    def slot_count(self, stimuli):
        return ops.shape(stimuli["digits"])[1]

    def encode(self, stimuli, training=False):
        one_hot = ops.one_hot(stimuli["digits"], 10)  # Padding is -1, and gives zeros.
        mean = ops.matmul(one_hot, self.codes)
        return ops.concatenate([mean, 0 * mean - 2 * ops.sum(one_hot, -1, keepdims=True)], -1)

    def log_p(self, z):
        return ops.log_softmax(ops.matmul(z, ops.transpose(self.codes)) + self.bias)

    def distortion(self, stimuli, z, age, training=False):
        return -ops.sum(ops.one_hot(stimuli["digits"], 10) * self.log_p(z), axis=(1, 2))


class DigitGraph(Graph):
    stimulus, given = {"digits": column(tf.string)}, {"length": column(tf.int32)}
    options = {"span": column(tf.int32)}

    def __init__(self, network):
        self.network = network

    def parse(self, inputs):
        codes = tf.cast(
            tf.io.decode_raw(inputs["digits"], tf.uint8, fixed_length=LONGEST), tf.int32
        )
        length = tf.reduce_sum(tf.minimum(codes, 1), axis=1)
        digits = tf.maximum(codes - ord("0"), -1)[:, : tf.reduce_max(tf.pad(length, [(0, 1)]))]
        sound = tf.strings.regex_full_match(inputs["digits"], f"[0-9]{{1,{LONGEST}}}")
        return {"digits": digits, "length": length}, unless(sound, "Give some digits.")

    def recall(self, z, age, inputs, key):
        best = tf.gather(tf.constant(list("0123456789")), tf.argmax(self.network.log_p(z), -1))
        kept = tf.range(tf.shape(z)[1]) < tf.minimum(inputs["length"], inputs["span"])[:, None]
        return {"recalled": tf.strings.reduce_join(tf.where(kept, best, ""), 1)}, tf.constant("")

    def log_likelihoods(self, probes, z, age, given):
        """Of a probe's first digit being anywhere in the trace."""
        inside = tf.range(tf.shape(z)[1]) < given["length"][:, None]
        anywhere = tf.reduce_max(tf.where(inside[..., None], self.network.log_p(z), -99.0), 1)
        return tf.matmul(tf.one_hot(probes["digits"][:, 0], 10), anywhere, transpose_b=True)


@dataclasses.dataclass
class Score:
    share: float


def score(shown, answer):
    return Score(sum(a == b for a, b in zip(shown, answer, strict=False)) / len(shown))


class DigitRecall(zoo.Recall):
    score = property(lambda self: self.shown and score(self.shown, self.answer))

    def __rich__(self):
        return Text(self.answer)


class DigitEnds(Ends):
    chunk, imagined = 4, {"length": 7}

    def plain(self, stimulus):
        return str(stimulus)

    def inputs(self, shown):
        return {"digits": np.array([digits.encode() for digits in shown], object)}

    def result(self, recalled, **fields):
        return DigitRecall(answer=recalled.decode(), **fields)

    def slots(self, given):
        return given["length"]


class DigitTasks(Tasks):
    noun, columns, measures = "string", ("digits",), ("share",)

    def read(self, path):
        return map(Row, Path(path).read_text().split())

    def arguments(self, arguments):
        return list(arguments)

    def to_cell(self, shown):
        return shown

    def observed(self, model, row, answer):
        return vars(score(row.stimulus, answer))


class Digits(domains.Domain):
    networks = ("codes",)
    presets = {"default": Preset("codes", {"latents": 10}, (0.01, 10), 0.01, FITTING)}
    tuning, card = Tuning(FITTING, 100), CardText("It recalls digits.", "It is a toy.")
    model, ends, tasks = zoo.Model, DigitEnds, DigitTasks()
    options = {"span": Option(LONGEST, functools.partial(checks.whole, low=1))}
    flags = {"span": Flag(int, "the most digits to give.")}

    def example(self, config):
        return "3141592"

    def network(self, origin):
        return DigitNetwork(**origin.architecture)

    def graph(self, network, config):
        return DigitGraph(network)

    def prepare(self, data, rng, parent):
        padded = [[*map(int, digits), *[-1] * (8 - len(digits))] for digits in data]
        examples = Table({"digits": np.array(padded, "int32")})
        return Dataset(examples, examples)


STRINGS = ["31415926", "27", "8" * 40, "5", "1234567890", "404"]


@pytest.fixture(scope="module")
def model():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(domains.DOMAINS, "digits", Digits())
        yield zoo.train("digits", ["7777", "77777177", "72"] * 20, progress=False)


def test_training_moves_the_read_out_and_not_the_frozen_codes(model):
    weights = model.keras_model().named_arrays()
    np.testing.assert_array_equal(weights["network/codes"], 3 * np.eye(10))
    assert weights["network/bias"].argmax() == 7
    assert model.guess_many(["123"])[0].answer == "777"


def test_a_trace_is_as_long_as_its_stimulus(model, tmp_path):
    assert [r.answer for r in model.recall_many(STRINGS, seed=0)] == STRINGS
    short, long = model.encode("88", seed=0), model.encode("8" * 40, seed=0)
    assert (len(short.z), len(long.z)) == (20, 400)
    assert long.bits == pytest.approx(20 * short.bits)
    long.save(tmp_path / "long.json")
    assert zoo.Trace.load(tmp_path / "long.json").forget(bits=30).bits == pytest.approx(29, abs=1)
    assert len(model.imagine(seed=0)[0].answer) == 7
    with pytest.raises(zoo.ZooError, match="its z has 20 numbers"):
        model.decode(dataclasses.replace(long, z=short.z))


def test_a_stored_trace_must_have_all_its_slots(model, file):
    whole = model.encode("404", seed=0).to_dict()
    assert zoo.Trace.load(file("whole.json", json.dumps(whole))).forget(5).slots == 3
    z = whole["z"]
    for change in ({"z": z[:20]}, {"z": 2 * z}, {"slots": 1}, {"slots": 0, "z": []}):
        with pytest.raises(zoo.ZooError, match="not a whole trace"):
            zoo.Trace.load(file("damaged.json", json.dumps(whole | change)))


def test_a_row_ages_alone_as_it_does_among_longer_ones(model):
    _, old = model.recall_over_time(STRINGS, [0.01, 5], seed=0)
    assert [r.answer for r in old] != STRINGS
    for digits, row in zip(STRINGS, old, strict=True):
        trace = model.encode(digits, seed=row.seed).forget(5, seed=row.seed)
        alone = model.decode(trace, seed=row.seed)
        assert (alone.answer, alone.bits) == (row.answer, pytest.approx(row.bits, abs=1e-3))


def test_it_simulates_and_replays(model, file):
    table = model.simulate(file("a.txt", "\n".join(STRINGS)), beta=[0.01, 10], subjects=9, seed=0)
    fresh, old = table.groupby("beta")["share"].mean()
    assert fresh == 1 > 2 * old
    assert model.replay(table.iloc[-1]).answer == table["recalled"].iloc[-1]
    probed = model.simulate(["31415926"], probes=["8"], criterion=-1, subjects=3, seed=0)
    assert probed["old"].tolist() == [1, 0] * 3


def test_the_command_line_has_its_flag(model, command):
    model.save("mine")
    assert '"3141592"' in Path("mine/README.md").read_text()
    assert command("recall", "mine", "12345", "--span", 3, "--json")["recalled"] == "123"


def test_it_is_served(model, tmp_path):
    served.add(tmp_path, [("digits", model)])
    with served.standin(tmp_path) as url:
        there = zoo.connect(url, "digits")
        assert there.recall_many(STRINGS, beta=3, seed=0) == model.recall_many(
            STRINGS, beta=3, seed=0
        )
        assert there.decode(there.encode("404")).answer == "404"


def test_traces_of_several_lengths_are_recognised_together(model):
    seeds = list(range(len(STRINGS)))
    alone = [model.recognize(model.encode(STRINGS[n], seed=n), STRINGS[:2]) for n in seeds]
    many = model.recognize_many(STRINGS, STRINGS[:2], seed=seeds)
    assert many == pytest.approx(np.array(alone), rel=1e-3, abs=1e-2)
