"""Run `course mark`, and use it in a browser as a marker does.

with marking(out) as address:
    enter_mark(page, address, "student_001", "01_line_fit", "written_extrapolation", 2, "Good.")
"""

import contextlib
import signal
import subprocess
import sys
from urllib.parse import urljoin

COMMAND = [sys.executable, "-m", "autograder", "mark"]


@contextlib.contextmanager
def marking(out, stop=signal.SIGINT, env=None):
    """Yields the address with its token. On leaving, the results have been brought up to date."""
    command = [*COMMAND, "--out", str(out), "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as server:
        try:
            first_line = server.stdout.readline()
            assert first_line.startswith("Mark at "), "course mark did not start"
            yield first_line.split()[-1]
            server.send_signal(stop)
            assert server.wait(timeout=120) == 0
        finally:
            server.kill()


def open_submission(page, address, student, assignment):
    page.goto(address)
    page.goto(urljoin(address, "/formgrader/gradebook"))
    page.get_by_role("link", name=assignment, exact=True).click()
    page.wait_for_function("() => window.models?.loaded")
    page.get_by_role("button", name="Show All Names").click()
    page.get_by_role("link", name=student, exact=True).click()
    wait_for_form(page)


def wait_for_form(page):
    page.wait_for_function(
        "() => window.formgrader?.grades?.loaded && window.formgrader.comments.loaded"
    )


def enter_mark(page, address, student, assignment, grade_id, score, comment=None):
    """To override an exercise's score, `grade_id` is `test_<exercise>`."""
    open_submission(page, address, student, assignment)
    _enter(page, grade_id, str(score))
    if comment is not None:
        _enter(page, f"{grade_id.removeprefix('test_')}-comment", comment)


def _enter(page, field_id, text):
    field = page.locator(f'[id="{field_id}"]')
    with page.expect_response(lambda response: response.request.method == "PUT") as saved:
        field.fill(text)
        field.blur()
    assert saved.value.ok
