"""`course build`, in a scratch copy of the repository."""

import shutil

import pytest

from autograder import paths
from classroom import CHAPTER, course, nbgrader


@pytest.fixture
def checkout(tmp_path):
    for part in ("autograder", "course_lib", f"solutions/{CHAPTER}", f"notebooks/{CHAPTER}"):
        shutil.copytree(paths.COURSE / part, tmp_path / part)
    shutil.copy(paths.COURSE / "nbgrader_config.py", tmp_path)
    return tmp_path


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_answers_in_a_student_notebook_make_it_stale_and_are_never_overwritten(checkout):
    notebook = checkout / "notebooks" / CHAPTER / f"{CHAPTER}.ipynb"
    edit(notebook, "raise NotImplementedError()", "return my_answer")
    assert "Out of date" in course("build", "--check", cwd=checkout, check=False).stderr
    assert "may hold answers" in course("build", cwd=checkout, check=False).stderr
    assert "my_answer" in notebook.read_text(encoding="utf-8")


def test_mistakes_that_cannot_be_told_apart_fail_the_build(checkout):
    with (checkout / "autograder" / "answers" / "line_fit.py").open("a") as file:
        file.write('add_bias.slip("twin", "Hint.", old="np.ones", new="0 * np.ones")\n')
        file.write('add_bias.slip("harmless", "Hint.", old="np.ones", new="1 * np.ones")\n')
    printed = course("build", cwd=checkout, check=False).stderr
    assert "add_bias/twin cannot be told from zeros_for_ones" in printed
    assert "add_bias/harmless passes every public case" in printed


def test_a_notebook_released_by_stock_nbgrader_is_built_over(checkout):
    notebook = checkout / "notebooks" / CHAPTER / f"{CHAPTER}.ipynb"
    ours = notebook.read_bytes()
    nbgrader("generate_assignment", CHAPTER, "--force", cwd=checkout)
    assert notebook.read_bytes() != ours
    course("build", cwd=checkout)
    assert notebook.read_bytes() == ours
