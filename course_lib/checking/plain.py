"""Plain data as JSON: the only form in which inputs and results are stored or leave a process.

Plain data is made of numbers, text, dates, arrays, tables, lists, tuples and dicts.
"""

import binascii
import datetime
import enum
import functools
import itertools
import json
import numbers
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from course_lib.checking.tables import is_table

MAX_DEPTH = 60
MAX_VALUES = 200_000
_DTYPES = {"b": "?", "i": "<i8", "u": "<i8", "f": "<f8"}
_NOT_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}  # as `json` spells them
_TOO_MUCH = "far more data than the task asks for"
_CONSTANTS = {None: "null", True: "true", False: "false"}
_quoted = json.encoder.encode_basestring_ascii
_from_json = json.JSONDecoder().raw_decode
_GAPS = ("NAType", "NaTType")  # pandas' own, known by name so that it need not be imported


class NotPlainError(ValueError):
    """The value is not plain data, or is too big."""


class Placeholder(enum.Enum):
    """An argument that is not data, and is made afresh wherever the answer is called."""

    AXES = "a blank Axes"

    def __repr__(self) -> str:
        return self.value


AXES = Placeholder.AXES


def encode(value: Any) -> str:
    """The value as text. Raises `NotPlainError` if it is not plain data."""
    return _Writer().write(value, 0)


def decode(text: str) -> Any:
    """The value that `encode` was given. Any other text raises `NotPlainError`."""
    try:
        packed, end = _from_json(text)
        if end < len(text):
            raise ValueError("text after the value")
        return _unpack(packed, 0)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise NotPlainError("data that cannot be read") from error


def holds_table(text: str) -> bool:
    """Whether there is a DataFrame or a Series anywhere in this encoded value."""
    return '{"table":' in text  # within a string, the quotes would be escaped


def without_tables(text: str) -> str:
    """This encoded value, with an array of its cells in place of each DataFrame and Series."""
    return _Writer(keeps_tables=False).write(decode(text), 0)


class _Writer:
    """Spells a value out as JSON, and counts its size on the way.

    Every call of every answer comes through here, so the commonest types are tried first.
    """

    def __init__(self, keeps_tables: bool = True) -> None:
        self._room = MAX_VALUES
        self._keeps_tables = keeps_tables

    def write(self, value: Any, depth: int) -> str:
        is_array = isinstance(value, np.ndarray)
        self._room -= value.size if is_array else 1
        if self._room < 0 or depth > MAX_DEPTH:
            raise NotPlainError(_TOO_MUCH)
        if is_array:
            return self._array(value, depth)
        kind = type(value)
        if kind is str:
            return _quoted(value)
        if isinstance(value, float):
            return _number(value)
        if kind is tuple or kind is list:
            return self._sequence(value, depth)
        if kind is int:
            return _whole_number(value)
        if kind is bool or value is None:
            return _CONSTANTS[value]
        if kind is dict:
            return self._mapping(value, depth)
        return self._rarer_value(value, depth)

    def _sequence(self, value: Any, depth: int) -> str:
        items = [self.write(x, depth + 1) for x in itertools.islice(value, MAX_VALUES + 1)]
        listed = f"[{','.join(items)}]"
        return f'{{"tuple":{listed}}}' if isinstance(value, tuple) else listed

    def _mapping(self, value: Mapping[Any, Any], depth: int) -> str:
        pairs = [
            f"[{self.write(key, depth + 1)},{self.write(item, depth + 1)}]"
            for key, item in value.items()
        ]
        return f'{{"dict":[{",".join(pairs)}]}}'

    def _array(self, array: Any, depth: int) -> str:
        dtype = _DTYPES.get(array.dtype.kind)
        if dtype is None:
            if array.dtype.kind == "M":
                array = array.astype("M8[us]")  # finer times would be listed as whole numbers
            return self.write(array.tolist(), depth + 1)
        content = binascii.b2a_base64(np.asarray(array, dtype).tobytes(), newline=False)
        return f'{{"array":["{dtype}",[{_listed(array.shape)}],"{content.decode()}"]}}'

    def _rarer_value(self, value: Any, depth: int) -> str:
        if isinstance(value, np.bool_ | np.str_):
            return self.write(value.item(), depth)
        if isinstance(value, numbers.Integral):
            return _whole_number(int(value))
        if isinstance(value, numbers.Real):
            return _number(value)
        if isinstance(value, Mapping):
            return self._mapping(value, depth)
        if isinstance(value, list | tuple | range | Iterator):
            return self._sequence(value, depth)
        if value is AXES:
            return '{"placeholder":"axes"}'
        if type(value).__name__ in _GAPS:
            return _NOT_FINITE["nan"]
        if isinstance(value, np.datetime64):
            return self._array(np.asarray(value), depth)
        if isinstance(value, datetime.date):
            kind = "time" if isinstance(value, datetime.datetime) else "day"
            return f'{{"{kind}":{_quoted(value.isoformat())}}}'
        if is_table(value) and self._keeps_tables:
            from course_lib.checking.tables.parts import take_apart

            if value.size > self._room:
                raise NotPlainError(_TOO_MUCH)
            return f'{{"table":{self.write(take_apart(value), depth + 1)}}}'
        if hasattr(value, "to_numpy"):
            return self.write(value.to_numpy(), depth + 1)
        raise NotPlainError(f"an object of type {type(value).__name__}")


def _number(value: Any) -> str:
    text = repr(float(value))
    return _NOT_FINITE.get(text, text)


def _whole_number(value: int) -> str:
    return repr(value) if abs(value) < 2**63 else _number(value)


@functools.lru_cache(maxsize=256)
def _listed(shape: tuple[int, ...]) -> str:
    return ",".join(map(str, shape))


def _unpack(packed: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    if type(packed) is list:
        return [_unpack(x, depth + 1) for x in packed]
    if type(packed) is not dict:
        return packed
    ((kind, content),) = packed.items()
    match kind:
        case "array":
            return _array(*content)
        case "tuple" if type(content) is list:
            return tuple(_unpack(content, depth))
        case "dict" if type(content) is list:
            return {_unpack(key, depth + 1): _unpack(item, depth + 1) for key, item in content}
        case "table":
            return _table(_unpack(content, depth + 1))
        case "time":
            return datetime.datetime.fromisoformat(content)
        case "day":
            return datetime.date.fromisoformat(content)
        case "placeholder" if content == "axes":
            return AXES
    raise ValueError("unknown kind of value")


def _array(dtype: str, shape: list[int], content: str) -> Any:
    if dtype not in _DTYPES.values():
        raise ValueError("unknown kind of array")
    array = np.frombuffer(binascii.a2b_base64(content), dtype).reshape(shape)
    if max(array.shape, default=0) > MAX_VALUES:  # an empty array can claim any length
        raise ValueError("too long")
    return array.copy()


def _table(parts: Any) -> Any:
    from course_lib.checking.tables.parts import put_together

    try:
        return put_together(parts)
    except Exception as error:  # pandas refuses bad parts with errors of many kinds
        raise ValueError("not a table") from error
