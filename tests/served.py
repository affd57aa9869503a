"""Bundling models, and serving the bundle from the stand-in."""

import contextlib
import json
import subprocess
import sys

import pytest
import serving_standin
from google.protobuf import json_format
from tensorflow_serving.apis import get_model_metadata_pb2

from export import bundle
from zoo.store import vetting


def add(folder, models):
    """Bundle models, and write the metadata reply that the official messages give for each."""
    for version in bundle.add(folder, models):
        signatures = get_model_metadata_pb2.SignatureDefMap(
            signature_def=vetting.read(version).signature_def
        )
        fields = json_format.MessageToDict(signatures, preserving_proto_field_name=True)
        reply = json.dumps({"metadata": {"signature_def": fields}})
        (folder / f"{version.parent.name}-{version.name}.json").write_text(reply)


@contextlib.contextmanager
def standin(folder):
    """The address of a running server."""
    if not serving_standin.LIBRARY.exists():
        pytest.skip("The stand-in needs Linux's TensorFlow library.")
    line = [sys.executable, serving_standin.__file__, folder, folder]
    with subprocess.Popen(line, stdout=subprocess.PIPE) as server:
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.kill()
