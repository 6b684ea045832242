"""What a student calls in a notebook: `check`, `needs` and `progress`."""

import contextlib
import inspect
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from course_lib import chapters
from course_lib.checking import cards
from course_lib.checking.calling import local_answer
from course_lib.checking.diagnosis import Verdict, diagnose, library_verdict
from course_lib.checking.marking import sit
from course_lib.checking.reading import read
from course_lib.checking.stored import public_papers
from course_lib.checking.time_limit import OutOfTime, time_limit

Function = Callable[..., Any]
_SECONDS_WITH_A_WRONG_ANSWER = 10


def check(answer: Function) -> None:
    """Try your function on several inputs. Shows a tick, or the mistake and a hint."""
    notebook = _caller_namespace()
    name = exercise_name(answer, notebook)
    verdict = examine(name, answer, notebook)
    _show(cards.verdict_card(verdict))
    # `nbgrader validate` only notices errors.
    if verdict.state != "passed" and os.environ.get("NBGRADER_EXECUTION") == "validate":
        raise AssertionError(cards.headline(verdict))


def needs(*answers: Function) -> contextlib.AbstractContextManager[None]:
    """Guard code that uses your answers: if it fails because of one, say which, in one line."""
    return _guard(answers, _caller_namespace())


def progress(chapter: str) -> None:
    """Check every exercise of a chapter."""
    notebook = _caller_namespace()
    verdicts = [examine(name, notebook.get(name), notebook) for name in public_papers(chapter)]
    _show(cards.progress_card(verdicts))


def examine(name: str, answer: Any, notebook: Mapping[str, Any]) -> Verdict:
    """The verdict on one answer. If it fails and so does one that it calls, that comes first."""
    if not callable(answer):
        return Verdict(name, "unfinished", hint="Run the cell that defines it.")
    papers = public_papers(chapters.chapter_of(name))
    paper = papers[name]
    reading = read(answer, notebook, paper.exercise.forbids)
    earlier = list(papers)[: list(papers).index(name)]
    used = [other for other in earlier if other in reading.helpers]
    if reading.library:
        verdict = library_verdict(paper.exercise, reading.library)
    else:
        verdict = diagnose(paper, sit(paper, local_answer(answer, paper.exercise.seconds)), reading)
    if verdict.state != "passed":
        for other in used:
            if examine(other, notebook.get(other), notebook).state != "passed":
                hint = f"It calls `{other}`, which does not pass yet. Fix `{other}` first."
                return Verdict(name, "waiting", hint=hint)
    return verdict


def exercise_name(answer: Any, notebook: Mapping[str, Any]) -> str:
    if not callable(answer):
        raise TypeError("Give the function itself, as in check(fit_line), not its result.")
    aliases = [name for name, value in notebook.items() if value is answer]
    for name in [getattr(answer, "__name__", ""), *aliases]:
        with contextlib.suppress(LookupError):
            chapters.chapter_of(name)
            return name
    shown = getattr(answer, "__name__", answer)
    raise LookupError(f"No exercise is called {shown}. Keep the name that the task gives.")


@contextlib.contextmanager
def _guard(answers: tuple[Function, ...], notebook: Mapping[str, Any]) -> Iterator[None]:
    named = [(exercise_name(answer, notebook), answer) for answer in answers]
    missing = [
        f"`{name}`" for name, answer in named if examine(name, answer, notebook).state != "passed"
    ]
    if not missing:
        yield
        return
    try:
        # A figure drawn with a wrong answer is instructive, so the block still gets its chance.
        with time_limit(_SECONDS_WITH_A_WRONG_ANSWER):
            yield
    except (Exception, OutOfTime):
        line = f"○ This cell needs {' and '.join(missing)}. Run it again when the check passes."
        _show(cards.line_card(line, "unfinished"))


def _caller_namespace() -> dict[str, Any]:
    frame = inspect.currentframe()
    assert frame and frame.f_back and frame.f_back.f_back
    return frame.f_back.f_back.f_globals


def _show(card: cards.Card) -> None:
    from IPython.display import display

    display(card)
