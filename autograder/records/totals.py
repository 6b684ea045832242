"""Each student's grade for each assignment."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from autograder.records.folder import Folder
from autograder.records.marks import Submission
from autograder.records.receipts import Sender, fates


@dataclass(frozen=True)
class Total:
    """`score` is None unless the status is "graded"; `marks_so_far` is what is known already."""

    sender: Sender
    assignment: str
    score: float | None
    max_score: float | None
    status: Literal["graded", "needs_marking", "unreadable"]
    marks_so_far: float | None = None


def totals(folder: Folder, graded: Sequence[Submission]) -> list[Total]:
    parts: dict[tuple[str, str], list[Submission]] = defaultdict(list)
    for submission in graded:
        parts[submission.key.student, submission.key.assignment].append(submission)
    unreadable = {(f.student, f.assignment) for f in fates(folder) if f.fate == "unreadable"}
    result = [
        Total(Sender(student), assignment, None, None, "unreadable")
        for student, assignment in unreadable - parts.keys()
        if student
    ]
    for key, notebooks in parts.items():
        marks = round(sum(notebook.score for notebook in notebooks), 6)
        most = round(sum(notebook.max_score for notebook in notebooks), 6)
        sender = next(n.receipt.sender for n in notebooks if n.receipt.file)
        if key in unreadable and not all(notebook.receipt.file for notebook in notebooks):
            result.append(Total(sender, key[1], None, most, "unreadable", marks))
        elif any(notebook.unmarked for notebook in notebooks):
            result.append(Total(sender, key[1], None, most, "needs_marking", marks))
        else:
            result.append(Total(sender, key[1], marks, most, "graded", marks))
    return sorted(result, key=lambda total: (total.sender.student, total.assignment))
