"""What is left of an answer when names, comments and layout are taken away.

Nothing is parsed, so code that does not compile is compared like any other, in linear time.
"""

import functools
import keyword
import re
from dataclasses import dataclass

_PASSAGE = 8
_MOST_LETTERS, _MOST_TOKENS = 50_000, 1_000
_COMMENT_OR_STRING = re.compile(
    r"#[^\n]*"
    r'|"""(?:[^"]++|"(?!""))*+(?:""")?|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'''(?:[^']++|'(?!''))*+(?:''')?|'(?:[^'\\\n]++|\\.)*+'?"
)
_UNINDENTED = re.compile(r"\n[^\s)]")
# Formatters add and remove brackets, commas and semicolons, so those are not tokens.
_TOKEN = re.compile(r"\.?\d[\w.]*(?:(?<=e)-\d+)?|\.?\w+|[^\s(),;\\]")


@dataclass(frozen=True)
class Outline:
    tokens: tuple[str, ...]
    is_prose: bool = False

    @functools.cached_property
    def passages(self) -> frozenset[int]:
        """Hashes of each run of a few tokens."""
        runs = zip(*(self.tokens[start:] for start in range(_PASSAGE)), strict=False)
        return frozenset(map(hash, runs))

    def overlap(self, other: "Outline") -> float:
        """From 0 to 1: the share of their passages that both have."""
        both = len(self.passages & other.passages)
        return both and 2 * both / (len(self.passages) + len(other.passages))


def spelling(text: str, name: str, is_prose: bool) -> tuple[str, ...]:
    """The words of prose. Of code, the tokens of the function `name`, or else of the whole cell."""
    if is_prose:
        return tuple(re.findall(r"\w+", text[:_MOST_LETTERS].casefold())[:_MOST_TOKENS])
    code = "\n" + _COMMENT_OR_STRING.sub("", text)
    start = code.rfind(f"\ndef {name}(")
    if start >= 0:
        end = _UNINDENTED.search(code, start + 1)
        code = code[start : end.start() if end else None]
    return tuple(_TOKEN.findall(code[:_MOST_LETTERS])[:_MOST_TOKENS])


def outline(tokens: tuple[str, ...], is_prose: bool) -> Outline:
    return Outline(tokens if is_prose else tuple(map(_kind, tokens)), is_prose)


@functools.lru_cache(maxsize=10_000)
def _kind(token: str) -> str:
    """Keywords, operators and attributes, such as `.sum`, stand for themselves."""
    if token.isidentifier():
        return token if keyword.iskeyword(token) else "name"
    return "number" if token.lstrip(".")[:1].isdigit() else token
