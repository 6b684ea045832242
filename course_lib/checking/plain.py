"""Plain data as JSON: the only form in which inputs and results are stored or leave a process."""

import base64
import itertools
import json
import numbers
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

MAX_DEPTH = 60
MAX_VALUES = 200_000
_DTYPES = {"b": "?", "i": "<i8", "u": "<i8", "f": "<f8"}


class NotPlainError(ValueError):
    """The value is not made of numbers, text, arrays, lists, tuples and dicts, or is too big."""


def encode(value: Any) -> str:
    return json.dumps(_Packer().pack(value, 0), separators=(",", ":"))


def decode(text: str) -> Any:
    """The value that `encode` was given. Any other text raises `NotPlainError`."""
    try:
        return _unpack(json.loads(text), 0)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise NotPlainError("data that cannot be read") from error


class _Packer:
    def __init__(self) -> None:
        self.room = MAX_VALUES

    def pack(self, value: Any, depth: int) -> Any:
        self.room -= value.size if isinstance(value, np.ndarray) else 1
        if self.room < 0 or depth > MAX_DEPTH:
            raise NotPlainError("far more data than the task asks for")
        if value is None or type(value) in (float, bool, str):
            return value
        if isinstance(value, np.ndarray):
            if value.dtype.kind not in _DTYPES:
                return self.pack(value.tolist(), depth + 1)
            dtype = _DTYPES[value.dtype.kind]
            content = base64.b64encode(np.asarray(value, dtype=dtype).tobytes()).decode()
            return {"array": [dtype, value.shape, content]}
        if isinstance(value, np.bool_ | np.str_):
            return value.item()
        if isinstance(value, numbers.Integral) and abs(int(value)) < 2**63:
            return int(value)
        if isinstance(value, numbers.Real):
            return float(value)
        if isinstance(value, Mapping):
            return {"dict": [[self.pack(x, depth + 1) for x in item] for item in value.items()]}
        if isinstance(value, list | tuple | range | Iterator):
            items = [self.pack(x, depth + 1) for x in itertools.islice(value, MAX_VALUES + 1)]
            return {"tuple": items} if isinstance(value, tuple) else items
        if hasattr(value, "to_numpy"):
            return self.pack(value.to_numpy(), depth + 1)
        raise NotPlainError(f"an object of type {type(value).__name__}")


def _unpack(packed: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    match packed:
        case list():
            return [_unpack(x, depth + 1) for x in packed]
        case {"array": [dtype, shape, content]} if dtype in _DTYPES.values():
            array = np.frombuffer(base64.b64decode(content), dtype=dtype).reshape(shape)
            if max(array.shape, default=0) > MAX_VALUES:  # an empty array can claim any length
                raise ValueError("too long")
            return array.copy()
        case {"tuple": list(items)}:
            return tuple(_unpack(x, depth + 1) for x in items)
        case {"dict": list(items)}:
            return {_unpack(k, depth + 1): _unpack(v, depth + 1) for k, v in items}
        case dict():
            raise ValueError("unknown kind of value")
    return packed
