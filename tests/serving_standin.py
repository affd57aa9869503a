"""TF Serving's REST API over its own C++ loader, in a process that never imports `tensorflow`.

It follows api_rest.md, and is as strict about types as util/json_tensor.cc. Like the batcher, it
runs each request beside another's rows, padded with the first number of each tensor.

    python serving_standin.py BUNDLE METADATA_FOLDER
"""

import ctypes as c
import functools
import importlib.util
import json
import re
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np

LIBRARY = Path(importlib.util.find_spec("tensorflow").origin).with_name("libtensorflow_cc.so.2")
# Each type's number in the C API, its NumPy type, and the JSON values that it takes.
TYPES = {
    "DT_FLOAT": (1, "f4", (int, float)),
    "DT_DOUBLE": (2, "f8", (int, float)),
    "DT_INT32": (3, "i4", (int,)),
    "DT_STRING": (7, "O", (str,)),
    "DT_INT64": (9, "i8", (int,)),
    "DT_BOOL": (10, "?", (bool,)),
}
STRING_SLOT = 24


class Output(c.Structure):
    _fields_ = [("operation", c.c_void_p), ("index", c.c_int)]


def api(name, *arguments, gives=c.c_void_p):
    function = getattr(library(), f"TF_{name}")
    function.restype = gives
    return function(*(c.c_void_p(x) if isinstance(x, int) else x for x in arguments))


@functools.cache
def library():
    return c.CDLL(str(LIBRARY))


def checked(name, *arguments):
    status = api("NewStatus")
    result = api(name, *arguments, status)
    if api("GetCode", status, gives=c.c_int):
        raise ValueError(api("Message", status, gives=c.c_char_p).decode())
    return result


@functools.cache
def load(path):
    graph, tags = api("NewGraph"), (c.c_char_p * 1)(b"serve")
    return graph, checked(
        "LoadSessionFromSavedModel",
        api("NewSessionOptions"),
        None,
        bytes(path),
        tags,
        1,
        graph,
        None,
    )


def to_tensor(array, dtype):
    size = array.size * STRING_SLOT if dtype == "DT_STRING" else array.nbytes
    tensor = api(
        "AllocateTensor", TYPES[dtype][0], (c.c_int64 * array.ndim)(*array.shape), array.ndim, size
    )
    data = api("TensorData", tensor)
    if dtype != "DT_STRING":
        c.memmove(data, array.tobytes(), size)
    for place, text in enumerate(array.flat if dtype == "DT_STRING" else ()):
        api("StringInit", data + place * STRING_SLOT)
        api("StringCopy", data + place * STRING_SLOT, text.encode(), len(text.encode()))
    return tensor


def to_array(tensor, dtype):
    shape = [
        api("Dim", tensor, axis, gives=c.c_int64)
        for axis in range(api("NumDims", tensor, gives=c.c_int))
    ]
    data, size = api("TensorData", tensor), api("TensorByteSize", tensor, gives=c.c_size_t)
    if dtype != "DT_STRING":
        return np.frombuffer(c.string_at(data, size), TYPES[dtype][1]).reshape(shape)
    slots = range(data, data + int(np.prod(shape)) * STRING_SLOT, STRING_SLOT)
    texts = [
        c.string_at(
            api("StringGetDataPointer", s), api("StringGetSize", s, gives=c.c_size_t)
        ).decode()
        for s in slots
    ]
    return np.array(texts, object).reshape(shape)


def run(path, signature, columns):
    graph, session = load(path)

    def ends(specs):
        names = [spec["name"].split(":") for spec in specs.values()]
        return (Output * len(names))(
            *(Output(api("GraphOperationByName", graph, n.encode()), int(i)) for n, i in names)
        )

    inputs, outputs = signature["inputs"], signature["outputs"]
    values = (c.c_void_p * len(inputs))(
        *(to_tensor(columns[k], v["dtype"]) for k, v in inputs.items())
    )
    results = (c.c_void_p * len(outputs))()
    checked(
        "SessionRun",
        session,
        None,
        ends(inputs),
        values,
        len(inputs),
        ends(outputs),
        results,
        len(outputs),
        None,
        0,
        None,
    )
    return {
        k: to_array(result, v["dtype"])
        for (k, v), result in zip(outputs.items(), results, strict=True)
    }


def beside_a_stranger(array, spec):
    """The rows after one more, which is two longer wherever a length is free."""
    free = [(0, 0)] + [(0, 2 * (int(dim["size"]) < 0)) for dim in spec["tensor_shape"]["dim"][1:]]
    padded = np.pad(array, free, constant_values=array.flat[0])
    return np.concatenate([padded[-1:], padded])


def predict(path, signatures, body):
    signature = signatures[body.get("signature_name", "serving_default")]
    if ("instances" in body) == ("inputs" in body):
        raise ValueError("Not formatted correctly expecting only one of 'inputs' or 'instances'")
    given = body.get("inputs") or {
        k: [row[k] for row in body["instances"]] for k in body["instances"][0]
    }
    if given.keys() != signature["inputs"].keys():
        raise ValueError("input size does not match signature")
    columns = {}
    for name, spec in signature["inputs"].items():
        _, dtype, accepted = TYPES[spec["dtype"]]
        values = np.array(given[name], object)
        if (
            not values.size
            or len(values) > 1024
            or any(type(v) not in accepted for v in values.flat)
        ):
            raise ValueError(f"JSON Value for {name} is not of expected type: {spec['dtype']}")
        columns[name] = beside_a_stranger(values.astype(dtype), spec)
    outputs = {k: v[1:].tolist() for k, v in run(path, signature, columns).items()}
    if "inputs" in body:
        return {"outputs": outputs}
    return {
        "predictions": [
            dict(zip(outputs, row, strict=True)) for row in zip(*outputs.values(), strict=True)
        ]
    }


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        assert "tensorflow" not in sys.modules
        pattern = r"/v1/models/([^/:]+)(?:/versions/(\d+))?(/metadata|:predict)?"
        match = re.fullmatch(pattern, self.path)
        name, asked, verb = match.groups() if match else ("", None, None)
        versions = sorted((p.name for p in (BUNDLE / "models" / name).glob("[0-9]*")), key=int)[-2:]
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not versions or asked not in (None, *versions):
            status, reply = 404, {"error": f"Servable not found for request: Latest({name})"}
        elif verb:
            version = asked or versions[-1]
            status, reply = 200, json.loads((METADATA / f"{name}-{version}.json").read_text())
            try:
                if verb == ":predict":
                    signatures = reply["metadata"]["signature_def"]["signature_def"]
                    reply = predict(
                        BUNDLE / "models" / name / version, signatures, json.loads(body)
                    )
            except (ValueError, KeyError) as error:
                status, reply = 400, {"error": str(error)}
        else:
            status, reply = (
                200,
                {"model_version_status": [{"version": v, "state": "AVAILABLE"} for v in versions]},
            )
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = answer

    def log_message(self, *arguments):
        pass


if __name__ == "__main__":
    BUNDLE, METADATA = map(Path, sys.argv[1:])
    server = HTTPServer(("127.0.0.1", 0), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
