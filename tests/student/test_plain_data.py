"""What crosses the sandbox's edge comes back the same, and nothing else gets through."""

import json
import random

import numpy as np
import pytest

from course_lib.checking import plain
from course_lib.checking.compare import difference
from course_lib.checking.spec import Tolerance


def any_value(rng, depth=0):
    match rng.randrange(8 if depth < 3 else 5):
        case 0:
            return rng.choice([None, True, 'té"x\\t\n', -7, 2**62])
        case 1:
            return rng.choice([rng.random(), np.float32(0.5), np.int8(3), float("inf"), -np.inf])
        case 2 | 3 | 4:
            shape = [rng.randrange(4) for _ in range(rng.randrange(4))]
            values = np.random.default_rng(rng.randrange(99)).uniform(0, 9, shape)
            return np.asarray(values).astype(rng.choice(["f8", "f4", "i4", "u1", "?"])).T
        case 5:
            return {key: any_value(rng, depth + 1) for key in ("array", "tuple", 3)}
        case kind:
            return (list, tuple)[kind - 6](any_value(rng, depth + 1) for _ in range(3))


@pytest.mark.parametrize("seed", range(5))
def test_values_survive_and_damaged_text_is_refused_cleanly(seed):
    rng = random.Random(seed)
    for _ in range(100):
        value = any_value(rng)
        text = plain.encode(value)
        assert difference(plain.decode(text), value, Tolerance(0, 0)) is None
        assert plain.encode(plain.decode(text)) == text
        assert json.dumps(json.loads(text), separators=(",", ":")) == text
        at = rng.randrange(len(text))
        try:
            damaged = plain.decode(text[:at] + rng.choice('[]{}",9O-') + text[at + 1 :])
        except plain.NotPlainError:
            continue
        assert isinstance(difference(damaged, value, Tolerance()), str | None)


@pytest.mark.parametrize(
    "text",
    [
        '{"array":["O",[1],"AAAAAAAAAAA="]}',
        '{"array":["<f8",[99999999999,0],""]}',
        "1.5 2.5",
        "[" * 99 + "]" * 99,
    ],
)
def test_dangerous_data_is_refused(text):
    with pytest.raises(plain.NotPlainError):
        plain.decode(text)
