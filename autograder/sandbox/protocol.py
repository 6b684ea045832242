"""What passes between the judge and a runner: messages of plain data, one line of JSON each."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

Message = dict[str, Any]

_encode = msgspec.json.Encoder().encode
read_line = msgspec.json.Decoder().decode
UNREADABLE = (msgspec.DecodeError, ValueError, RecursionError)


class Batch(NamedTuple):
    """A request with `size` parts, each of which gets a reply of its own."""

    request: Message
    size: int


def several(requests: Sequence[Message]) -> Batch:
    """Requests of any kind, to be sent together."""
    return Batch({"do": "several", "requests": requests}, len(requests))


def calls(
    name: str, cases: Sequence[str], borrowed: Sequence[str], seconds: float, steps: int | None
) -> Batch:
    """Calls to one answer, each on a case's encoded arguments and within these limits."""
    terms = {"name": name, "borrowed": borrowed, "seconds": seconds, "steps": steps}
    return Batch({"do": "call", "cases": cases, **terms}, len(cases))


def as_line(message: Message) -> bytes:
    """The message, ready to send."""
    try:
        return _encode(message) + b"\n"
    except UnicodeEncodeError:
        return _encode(_with_whole_characters(message)) + b"\n"


def _with_whole_characters(value: Any) -> Any:
    """The value with `?` for each half of a character, which an answer is free to print."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, dict):
        return {key: _with_whole_characters(item) for key, item in value.items()}
    return list(map(_with_whole_characters, value)) if isinstance(value, list) else value
