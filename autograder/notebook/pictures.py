"""The pictures in a cell: those pasted into its text, and the plots saved below it."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

# A browser runs no script in any of these, and loads nothing for them, when they are an `<img>`.
MEDIA_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/svg+xml")
INLINE_ADDRESS = "picture"
MOST_PLOTS = 30  # of one cell: a loop can draw thousands

_INLINE = re.compile(r"data:(image/[\w.+-]+);base64,([\w+/=]+)")


@dataclass(frozen=True)
class Picture:
    """A picture in an answer. `address` is what the text calls it, and is empty for a plot.

    `data` is base64, or the markup of an SVG.
    """

    address: str
    media_type: str
    data: str

    @property
    def digest(self) -> str:
        """Names the content, however the editor that saved it broke its lines."""
        return hashlib.sha256("".join(self.data.split()).encode(errors="replace")).hexdigest()


def without_inline_pictures(text: str) -> str:
    """The text, with a short address in place of each picture that is spelt out in it."""
    return _INLINE.sub(INLINE_ADDRESS, text)


def pasted_pictures(text: str, attachments: object) -> Iterator[Picture]:
    """Those of a text cell. Colab spells them out in the text, and Jupyter attaches them."""
    for media_type, data in _INLINE.findall(text):
        yield Picture(INLINE_ADDRESS, media_type, data)
    if isinstance(attachments, dict):
        for name, bundle in attachments.items():
            if picture := _from_bundle(f"attachment:{name}", bundle):
                yield picture


def saved_plots(outputs: object) -> list[Picture]:
    """The first few pictures among a code cell's outputs."""
    if not isinstance(outputs, list):
        return []
    bundles = (output.get("data") for output in outputs if isinstance(output, dict))
    plots = [plot for bundle in bundles if (plot := _from_bundle("", bundle))]
    return plots[:MOST_PLOTS]


def _from_bundle(address: str, bundle: Any) -> Picture | None:
    if not isinstance(bundle, dict):
        return None
    for media_type in MEDIA_TYPES:
        if data := joined(bundle.get(media_type)):
            return Picture(address, media_type, data)
    return None


def joined(text: object) -> str:
    """A notebook's text, which its file may hold whole or as a list of lines."""
    if isinstance(text, list):
        return "".join([line for line in text if isinstance(line, str)])
    return text if isinstance(text, str) else ""
