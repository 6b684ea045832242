import pytest

from autograder.sandbox.environment import Environment
from autograder.workflows import graders
from history.small_course import Teacher
from remembered import running_each_once


@pytest.fixture(scope="session")
def run_each_once():
    with running_each_once(Environment()) as run:
        yield run


@pytest.fixture
def quick_grading(monkeypatch, run_each_once):
    monkeypatch.setattr(graders, "run_all", run_each_once)


@pytest.fixture
def teacher(tmp_path, quick_grading):
    return Teacher.starting(tmp_path.resolve())
