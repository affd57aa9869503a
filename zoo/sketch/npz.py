"""Sketch-RNN's .npz files, which are pickles. Nothing that one names is ever imported or called."""

import pickle
import zipfile
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from zoo.errors import ZooError
from zoo.inputs import checks

MAX_BYTES = 2**30


class _Described:
    """Stands in for an array or a dtype. NumPy's own would trust the pickle with raw pointers."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def contents(self) -> Any:
        """An array's numbers, or the list of its objects."""
        _, shape, dtype, fortran, data = self.state
        if isinstance(data, list):
            return data if len(shape) == 1 else np.array(data, float).reshape(shape)
        numbers = np.dtype(str(dtype.arguments[0])).newbyteorder(dtype.state[1])
        if numbers.kind not in "iuf":
            raise ValueError("an array does not hold numbers")
        data = data.encode("latin1") if isinstance(data, str) else data
        return np.frombuffer(data, numbers).reshape(shape, order="F" if fortran else "C")


class _ArraysOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.partition(".")[0] == "numpy" and name in ("_reconstruct", "ndarray", "dtype"):
            return _Described
        if (module, name) == ("_codecs", "encode"):  # How protocol 2 spells bytes.
            return lambda text, encoding: text
        raise ValueError(f"it holds {module}.{name}, and only NumPy arrays are allowed")


def arrays(name: str, binary: IO[bytes], split: str | None) -> Iterator[Any]:
    """The stroke-3 arrays of each split, or of one."""
    with zipfile.ZipFile(binary) as archive:
        members = {info.filename.removesuffix(".npy"): info for info in archive.infolist()}
        if sum(info.file_size for info in members.values()) > MAX_BYTES:
            raise ZooError(f"{name} unpacks to over 1 GiB. Split it into several files.")
        for chosen in members if split is None else [checks.choice("split", split, members)]:
            with archive.open(members[chosen]) as member:
                found = _load(member)
            # One array of rows of three is one drawing.
            for item in [found] if getattr(found, "ndim", 0) == 2 else found:
                yield item.contents() if isinstance(item, _Described) else item


def _load(member: IO[bytes]) -> Any:
    wide = npy.read_magic(member) > (1, 0)
    shape, fortran, dtype = (npy.read_array_header_2_0 if wide else npy.read_array_header_1_0)(
        member
    )
    if not dtype.hasobject:
        return np.frombuffer(member.read(), dtype).reshape(shape, order="F" if fortran else "C")
    found = _ArraysOnly(member, encoding="latin1").load()
    if not isinstance(found, _Described):
        raise ValueError("it holds something other than NumPy arrays")
    return found.contents()
