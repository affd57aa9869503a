"""A model goes to another process by reference to its folder."""

import copy
import pickle
import sys

import pytest
from cases import CASES, ENDING, slow_except

import zoo


@pytest.mark.parametrize("domain", slow_except(CASES, "chess"))
def test_a_pickle_is_small_and_keeps_the_defaults(unshared, domain):
    model, stimulus = (
        zoo.load(domain, bits=30, **{CASES[domain].option: 0.2}),
        CASES[domain].stimuli[0],
    )
    content = pickle.dumps(model)
    assert len(content) < 1000
    assert b"pretrained" not in content
    for again in (pickle.loads(content), copy.deepcopy(pickle.loads(content))):
        assert again.recall(stimulus, seed=0) == model.recall(stimulus, seed=0)
        assert again.path == model.path


def test_a_pickle_keeps_a_calibration_and_checks_its_folder(shipped, tmp_path):
    shipped("chess").save(tmp_path / "mine")
    delays = {"delays": ["0", "1 h"], "seconds": [0, 3600], "betas": [0.1, 0.3]}
    model = zoo.load(tmp_path / "mine").with_calibration(delays | {"measure": "", "settings": {}})
    content = pickle.dumps(model)
    assert pickle.loads(content).recall(ENDING, delay="1 h").beta == 0.3
    shipped("chess-0.1").save(tmp_path / "mine", overwrite=True)
    with pytest.raises(zoo.ZooError, match="pickled with the weights"):
        pickle.loads(content).recall(ENDING)


def test_a_model_with_no_folder_yet_is_saved_first(shipped, tmp_path):
    model = shipped("chess-0.001").from_keras(shipped("chess-0.001").keras_model())
    with pytest.raises(zoo.ZooError, match="save chess-0.001-tuned first"):
        pickle.dumps(model)
    model.save(tmp_path / "mine")
    assert pickle.loads(pickle.dumps(model)).path == (tmp_path / "mine").resolve()


POOLS = """
import functools, multiprocessing, sys, zoo
if __name__ == "__main__":
    model = zoo.load("chess-0.001")
    recall = functools.partial(model.recall, seed=0)
    here = recall(sys.argv[1])
    for method in ("spawn", "fork"):
        with multiprocessing.get_context(method).Pool(1) as pool:
            try:
                print(pool.map_async(recall, sys.argv[1:] * 3).get(120) == [here] * 3)
            except zoo.ZooError as error:
                print(error)
            trace = model.encode(sys.argv[1], seed=0)
            forget = functools.partial(trace.forget, seed=0)
            assert pool.map_async(forget, [1.0]).get(120) == [forget(1.0)]
"""


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.slow
def test_a_spawned_pool_works_and_a_forked_one_says_why_not(python, tmp_path):
    (tmp_path / "pools.py").write_text(POOLS)
    done = python("pools.py", ENDING)
    assert done.returncode == 0, done.stderr
    spawned, forked = done.stdout.splitlines()
    assert spawned == "True"
    assert 'get_context("spawn")' in forked
