"""What grading one notebook yields."""

import json
from dataclasses import dataclass, field
from typing import Literal

Status = Literal["correct", "partial", "wrong", "unanswered", "needs_marking", "marked", "missing"]


@dataclass
class Item:
    """The automatic result for one graded cell. `score` is None if a person must mark it.

    `answer_id` is its key in `Result.answers`. Wrong answers that return the same results on the
    public cases have the same `behaviour`. `carried` names earlier exercises whose errors were
    not held against this one.
    """

    name: str
    grade_id: str
    answer_id: str
    max_score: float
    score: float | None
    status: Status
    mistake: str = ""
    hint: str = ""
    section: str = ""
    behaviour: str = ""
    carried: list[str] = field(default_factory=list)
    evidence: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Result:
    """`repairs` were made with confidence; `flags` need the instructor's attention."""

    items: list[Item]
    answers: dict[str, str]
    repairs: list[str]
    flags: list[str]

    def to_json(self) -> str:
        text = json.dumps(self, default=vars, ensure_ascii=False)
        # A runner can send half a character, which no file or database can store.
        return text.encode(errors="replace").decode()

    @classmethod
    def from_json(cls, text: str) -> "Result":
        fields = json.loads(text)
        return cls(**{**fields, "items": [Item(**item) for item in fields["items"]]})


def status_of(score: float, max_score: float) -> Status:
    return "correct" if score >= max_score else "partial" if score else "wrong"
