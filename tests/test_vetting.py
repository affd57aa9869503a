"""A SavedModel that does more than compute is refused before any of it runs."""

import dataclasses
import shutil

import pytest
import tensorflow as tf
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

import zoo
from zoo.program import signatures
from zoo.store import folder, vetting


@pytest.fixture
def refusal(shipped, tmp_path, capfd):
    """Change a good folder's SavedModel, with checksums to match, and give the error on loading."""
    model = shipped("chess-0.001")
    model.save(tmp_path / "model")
    file = tmp_path / "model/1/saved_model.pb"

    def load(change):
        saved = SavedModel.FromString(file.read_bytes())
        change(saved)
        file.write_bytes(saved.SerializeToString())
        config = dataclasses.replace(model.config, checksums=folder.checksums(tmp_path / "model"))
        (tmp_path / "model/config.json").write_text(config.to_json(), encoding="utf-8")
        with pytest.raises(zoo.ZooError, match="Refusing") as error:
            zoo.load(tmp_path / "model")
        assert "hello" not in "".join(capfd.readouterr())
        return str(error.value)

    return load


def graph(saved):
    return saved.meta_graphs[0].graph_def


def function(saved, part):
    return next(f for f in graph(saved).library.function if part in f.signature.name)


def node(nodes, name):
    return next(n for n in nodes if n.name == name)


def restore_op(saved):
    return node(graph(saved).node, saved.meta_graphs[0].saver_def.restore_op_name)


def greet(nodes, after=None):
    text = nodes.add(name="text", op="Const")
    text.attr["dtype"].type = tf.string.as_datatype_enum
    text.attr["value"].tensor.CopyFrom(tf.make_tensor_proto("hello"))
    nodes.add(name="greet", op="PrintV2", input=["text"])
    if after:
        after.input.append("^greet")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s: greet(function(s, "signature").node_def), "'PrintV2'"),
        (lambda s: greet(graph(s).node, restore_op(s)), "'PrintV2'"),
        (lambda s: greet(function(s, "restore").node_def), "'PrintV2'"),
        (
            lambda s: greet(graph(s).library.function.add(signature={"name": "unused"}).node_def),
            "'PrintV2'",
        ),
        (lambda s: function(s, "signature").node_def.add(name="x", op="RestoreV2"), "'RestoreV2'"),
        (
            lambda s: function(s, "signature").node_def.add(name="x", op="AssignVariableOp"),
            "'AssignVariableOp'",
        ),
        (
            lambda s: node(function(s, "restore").node_def, "RestoreV2").input.reverse(),
            "own file name",
        ),
        (lambda s: restore_op(s).input.insert(0, "serving_default_fen"), "own file name"),
        (
            lambda s: node(graph(s).node, "NoOp").input.append(f"^{restore_op(s).name}"),
            "other than the loader",
        ),
        (
            lambda s: graph(s).node.add(name="x", op="PartitionedCall", attr=restore_op(s).attr),
            "calls its restore",
        ),
        (
            lambda s: graph(s).node.add(
                name="x", op="PartitionedCall", attr={"f": {"func": {"name": "PrintV2"}}}
            ),
            "calls 'PrintV2'",
        ),
        (
            lambda s: graph(s).library.function.add(signature={"name": "Identity"}),
            "named like an op",
        ),
        (lambda s: setattr(restore_op(s), "device", "/job:worker/device:CPU:0"), "/job:worker"),
        (lambda s: s.meta_graphs[0].asset_file_def.add(filename="words.txt"), "assets"),
        (lambda s: s.meta_graphs.add(), "2 MetaGraphs"),
        (lambda s: s.meta_graphs[0].ClearField("saver_def"), "RestoreV2"),
    ],
)
def test_what_is_refused_is_named(refusal, change, message):
    assert message in refusal(change)


def test_a_print_in_a_tables_constructor(refusal, tmp_path):
    class Table(tf.saved_model.experimental.TrackableResource):
        def _create_resource(self):
            tf.raw_ops.PrintV2(input="built")
            return tf.raw_ops.VarHandleOp(dtype=tf.float32, shape=())

    module = tf.Module()
    module.table, module.weight = Table(), tf.Variable(1.0)
    tf.saved_model.save(module, str(tmp_path / "table"))
    assert "'PrintV2'" in refusal(
        lambda s: s.ParseFromString((tmp_path / "table/saved_model.pb").read_bytes())
    )


def test_an_ordinary_export_is_refused_for_its_save_function(tmp_path):
    module = tf.Module()
    module.weight = tf.Variable(1.0)
    tf.saved_model.save(module, str(tmp_path / "plain"))
    shutil.copytree(tmp_path / "plain", tmp_path / "stripped")
    signatures._drop_save_function(tmp_path / "stripped")
    assert vetting.read(tmp_path / "stripped").saver_def.restore_op_name
    with pytest.raises(zoo.ZooError, match="not among the pure ops"):
        vetting.read(tmp_path / "plain")


def test_the_list_holds_only_ops_that_keep_no_state_but_the_weights():
    from tensorflow.python.framework import op_def_registry

    stateful = {name for name in vetting.PURE_OPS if op_def_registry.get(name).is_stateful}
    assert stateful == {"If", "ReadVariableOp", "StatefulPartitionedCall", "VarHandleOp", "While"}
