"""The channel's mathematics, and the noise that drives it."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from zoo.memory import channel, seeds
from zoo.memory.noise import Noise
from zoo.program.graph import noise
from zoo.vae.probability import tfd

RANGE = (0.01, 3.0)


def random_trace(seed):
    rng = np.random.default_rng(seed)
    schedule = np.cumsum(rng.uniform(0, 1, (channel.KNOTS, 5)), axis=0) - 6
    return schedule, rng.normal(size=(1, 5)), rng.uniform(0.01, 2, (1, 5))


@given(st.integers(0, 99), st.floats(*RANGE), st.floats(*RANGE))
def test_two_steps_are_one_and_lose_bits(seed, a, b):
    schedule, mean, scale = random_trace(seed)
    early, late = (channel.decay(np, schedule, np.array([x]), RANGE) for x in sorted([a, b]))
    first, direct = channel.fade(np, mean, scale, early), channel.fade(np, mean, scale, late)
    np.testing.assert_allclose(channel.fade(np, *first, late - early), direct)
    assert channel.bits(np, *direct) <= channel.bits(np, *first) + 1e-12


def test_bits_are_tfps_rate():
    _, mean, scale = (x.astype("float32") for x in random_trace(0))
    nats = np.sum(tfd.kl_divergence(tfd.Normal(mean, scale), tfd.Normal(0.0, 1.0)))
    assert channel.bits(np, mean, scale)[0] == pytest.approx(nats / np.log(2), rel=1e-5)


def test_the_hash_is_splitmix64():
    # The first two outputs of Vigna's reference generator from the state 0.
    draws = noise.uniform(np.zeros(1, np.uint64), np.arange(2)).numpy()[0]
    assert draws == pytest.approx(
        [0xE220A8397B1DCDAF / 2**64, 0x6E789E6AA1B965F4 / 2**64], abs=1e-15
    )


def test_noise_is_normal_and_its_streams_are_independent():
    rows, beta = np.arange(2000), np.full(2000, 0.1, np.float32)
    keys = [
        noise.stream(rows, "encode", beta),
        noise.stream(rows + 1, "encode", beta),
        noise.stream(rows, "forget", beta),
        noise.stream(rows, "encode", 2 * beta),
    ]
    draws = np.hstack([noise.normal(key, 5) for key in keys])
    assert stats.kstest(draws[:, :5].ravel(), "norm").pvalue > 0.001
    assert np.abs(np.corrcoef(draws.T) - np.eye(20)).max() < 0.1


@pytest.mark.parametrize("count", [1, 33, 782])
def test_numpy_draws_the_graphs_noise_bit_for_bit(count):
    rows, beta = seeds.for_rows(0, 200), np.geomspace(0.01, 3, 200, dtype=np.float32)
    ours, graphs = (
        x.normal(x.stream(rows, "forget", beta, 2 * beta), count) for x in (Noise(), noise)
    )
    assert ours.tobytes() == graphs.numpy().tobytes()


def test_noise_is_bit_identical_in_any_batch():
    together = noise.normal(noise.stream(np.arange(40), "encode"), 33).numpy()
    alone = np.vstack([noise.normal(noise.stream(np.array([i]), "encode"), 33) for i in range(40)])
    assert (together == alone).all()


def test_row_seeds_are_hashed_and_fit_json():
    first, second = seeds.for_rows(0, 1000), seeds.for_rows(1, 1000)
    assert len({*first, *second}) == 2000
    assert 0 <= first.min() < first.max() < 2**53
    assert (seeds.for_rows(0, 10) == first[:10]).all()


def test_forgetting_a_stored_trace_imports_no_tensorflow(python):
    trace = Path(__file__).parent / "fixtures/trace-2.json"
    done = python("-X", "importtime", "-m", "zoo", "forget", trace, "--beta", 0.9, "-o", "old.json")
    assert "beta=0.9" in done.stdout + done.stderr
    assert "tensorflow" not in done.stderr
