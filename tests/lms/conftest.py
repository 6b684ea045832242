import pytest

from autograder.sandbox.environment import Environment
from autograder.workflows import graders
from lessons import REGRESSION
from lms.downloads import Instructor
from remembered import running_each_once


@pytest.fixture(scope="session")
def remembered_results():
    with running_each_once(Environment(REGRESSION.library)) as run:
        yield run


@pytest.fixture
def instructor(tmp_path, monkeypatch, remembered_results):
    monkeypatch.setenv("COURSE_SEED", "1")
    monkeypatch.setattr(graders, "run_all", remembered_results)
    return Instructor(tmp_path.resolve() / "grading")
