"""What the grader does only to be quick changes no result."""

import os
import random
from concurrent.futures import BrokenExecutor

import matplotlib.pyplot as plt
import pytest

from autograder.course.errors import CourseError
from autograder.grading.head_start import HeadStart
from autograder.grading.job import Job
from autograder.grading.pool import local_pool, run_all
from autograder.notebook.statements import statements
from autograder.sandbox.environment import Environment
from classroom import CHAPTER, POINTS, Graded, course, grade_class, hand_in, solved
from course_lib.checking.plots.surface import SPARE_AXES
from lessons import CHAPTERS, REGRESSION, answers_of, sources

SWAPPED = "def predict_line(x, w0, w1):\n    return w1 + w0 * x"


def with_own_answer(number):
    """A notebook that is wrong if `number` is odd, and then says whose it is."""
    body = f"raise ValueError('number {number}.')" if number % 2 else "return np.c_[X[:, 0]**0, X]"
    return solved(add_bias=f"def add_bias(X):\n    # {number}\n    {body}")


def test_work_begun_while_the_download_is_read_goes_to_its_own_student(tmp_path):
    # Past the twentieth, some are begun early. One of those has a twin.
    numbers = {f"student_{n:02}": n for n in range(30)} | {"student_21_twin": 21}
    folder = hand_in(tmp_path / "in", {name: with_own_answer(n) for name, n in numbers.items()})
    course("grade", folder, "--out", tmp_path / "out", "--jobs", 2)
    graded = Graded(tmp_path / "out")
    for student, number in numbers.items():
        assert graded.scores(student) == POINTS | ({"add_bias": 0} if number % 2 else {})
        assert (f"number {number}." in graded.feedback(student)) == bool(number % 2)
        copy = next((graded.out / "submitted" / student).rglob("*.ipynb"))
        assert copy.read_bytes() == (folder / f"{student}.ipynb").read_bytes()


def test_a_worker_that_dies_while_the_download_is_read_is_reported_like_any_other():
    job = Job(b"", REGRESSION.worksheets[CHAPTER, CHAPTER], 0, Environment())
    with local_pool(1) as workers:
        assert isinstance(workers.submit(os._exit, 1).exception(), BrokenExecutor)
        pool = HeadStart(workers, 1)
        pool.offer(job)
        with pytest.raises(CourseError, match="A worker was killed"):
            list(run_all(pool, [(0, job)], 1))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    notebooks = {
        "prints_half_a_character": solved(
            add_bias="def add_bias(X):\n    print('\\ud800')\n    return np.c_[X[:, 0]**0, X]"
        ),
        "raises_half_a_character": solved(
            add_bias="def add_bias(X):\n    raise ValueError('a\\ud800z')"
        ),
        "rebinds_a_name": solved(
            add_bias="ONE = 1\ndef add_bias(X):\n    global ONE\n    ONE += 1\n"
            "    return np.c_[X[:, 0]**0 * (ONE - 1), X]"
        ),
        "partly_makes_up": solved(
            predict_line=SWAPPED,
            line_gradient="def line_gradient(x, t, w0, w1):\n"
            "    misses = predict_line(x, w1, w0) - t\n"
            "    return (sum(misses), misses @ x) if len(x) > 3 else (0.5, 0.5)",
        ),
    }
    notebooks["partly_right"] = solved(
        line_gradient="def line_gradient(x, t, w0, w1):\n"
        "    misses = predict_line(x, w0, w1) - t\n"
        "    return (sum(misses), misses @ x) if len(x) > 3 else (0.5, 0.5)",
    )
    return grade_class(tmp_path_factory.mktemp("short_cuts"), notebooks)


def test_half_a_character_does_not_end_the_sandbox(graded):
    assert graded.scores("prints_half_a_character") == POINTS
    assert "ValueError: a?z" in graded.feedback("raises_half_a_character")


def test_each_call_of_a_batch_finds_the_notebooks_names_as_they_were(graded):
    assert graded.scores("rebinds_a_name") == POINTS


def test_an_answer_that_partly_makes_up_for_an_earlier_error_keeps_that_part(graded):
    earned = graded.scores("partly_right")["line_gradient"]
    assert 0 < earned < POINTS["line_gradient"]
    assert graded.scores("partly_makes_up")["line_gradient"] == earned


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_function_is_read_alike_alone_in_its_cell_and_beside_another_statement(chapter):
    rng, right = random.Random(chapter), sources(chapter)
    for name, answers in answers_of(chapter).items():
        for variant in answers.mistakes + answers.alternatives:
            lines = variant.rewrite(right[name]).splitlines()
            code = "\n".join(line for line in lines if "### " not in line)
            cell = rng.choice(["", "\n", "# mine\n\n"]) + code + rng.choice(["", "\n", "\n  \n"])
            assert statements(cell) == statements(f"{cell}\npass")[:-1]


def test_spare_axes_are_not_lent_once_the_style_has_changed():
    SPARE_AXES.make(2)
    try:
        usual = SPARE_AXES.take().get_facecolor()
        with plt.rc_context({"axes.facecolor": "red"}):
            assert SPARE_AXES.take().get_facecolor() == (1, 0, 0, 1)
        assert SPARE_AXES.take().get_facecolor() == usual
    finally:
        SPARE_AXES.discard()
