"""Dates and times as people and spreadsheets write them."""

import re
import warnings
from datetime import datetime, time


def parse_time(text: str, day_ends: bool = False) -> datetime:
    """Raises ValueError rather than guess. With `day_ends`, a date alone means its last minute."""
    from dateutil import parser  # type: ignore[import-untyped,unused-ignore]

    # Whatever the text leaves open comes out differently in the two readings.
    year_first = bool(re.match(r"\s*\d{4}", text))
    try:
        with warnings.catch_warnings(action="error"):  # such as for a zone that it does not know
            first, second = (
                parser.parse(text, default=default, dayfirst=day_first and not year_first)
                for default, day_first in [
                    (datetime(2000, 1, 1), False),
                    (datetime(2004, 3, 2, 1), True),
                ]
            )
    except (ValueError, OverflowError, Warning):
        problem = "is not a date and time"
    else:
        if first == second:
            return datetime.fromisoformat(first.isoformat())
        if first.date() == second.date() and day_ends:
            return datetime.combine(first.date(), time(23, 59))
        problem = "has no time of day" if first.date() == second.date() else "is ambiguous"
    raise ValueError(f"{text!r} {problem}. Write it as 2027-01-15 17:00.")
