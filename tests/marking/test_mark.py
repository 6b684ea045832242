"""`course mark`, used in a browser and over HTTP."""

import json
import os
import shutil
import signal
import socket
import urllib.request
from urllib.error import HTTPError
from urllib.parse import urljoin, urlsplit

import pytest

from classroom import CHAPTER, WRITTEN, Graded, course, grade_class, solved
from marking.formgrader import enter_mark, marking, open_submission, wait_for_form

MARKUP = (
    '</pre></textarea><img id="planted" src=x onerror="window.planted=1">\n\n'
    "<script>window.planted=1</script> $x^2$ **bold** [link](files/x) {{ 7 * 7 }} &amp;"
)
SWAPPED = "def predict_line(x, w0, w1):\n    return w1 + w0 * x"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    raises = f"def add_bias(X):\n    raise ValueError({MARKUP!r})"
    notebooks = {
        "student_001": solved(),
        "student_002": solved(predict_line=SWAPPED),
        "student_003": solved(add_bias=raises, **{WRITTEN: MARKUP}),
    }
    return grade_class(tmp_path_factory.mktemp("marking"), notebooks).out


@pytest.fixture
def graded(original, tmp_path):
    return Graded(shutil.copytree(original, tmp_path / "term 1? 100%"))


@pytest.fixture(scope="module")
def address(original, tmp_path_factory):
    """Served with no environment activated, and with Jupyter settings that must not be run."""
    settings = tmp_path_factory.mktemp("settings")
    for name in ("nbgrader_config.py", "jupyter_server_config.py"):
        (settings / name).write_text("import os; os._exit(3)")
    env = os.environ | {"PATH": os.defpath, "JUPYTER_CONFIG_DIR": str(settings)}
    with marking(shutil.copytree(original, settings / "out"), env=env) as address:
        yield address


def fetch(address, path, method="GET", token=True, **headers):
    if token:
        headers["Authorization"] = f"token {address.rpartition('=')[2]}"
    body = None if method == "GET" else b"{}"
    request = urllib.request.Request(urljoin(address, path), body, headers, method=method)
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return reply.status, reply.read()
    except HTTPError as refusal:
        with refusal:
            return refusal.code, refusal.read()


def test_marks_overrides_and_comments_reach_feedback_and_tables(graded, page):
    with marking(graded.out) as address:
        enter_mark(page, address, "student_001", CHAPTER, WRITTEN, 2.5, "Say <b>why</b>.")
        enter_mark(page, address, "student_002", CHAPTER, "test_predict_line", 0.5, "Close.")
    grades = {row["student"]: (row["score"], row["status"]) for row in graded.table("grades.csv")}
    assert grades["student_001"] == ("15.5", "graded")
    assert grades["student_002"] == ("", "needs_marking")
    assert graded.scores("student_002")["predict_line"] == 0.5
    assert "Say &lt;b&gt;why&lt;/b&gt;." in graded.page("student_001")
    assert "Close." in graded.page("student_002")


def test_grading_can_run_meanwhile_and_an_entry_after_the_end_is_not_lost_in_silence(graded, page):
    with marking(graded.out, stop=signal.SIGTERM) as address:
        enter_mark(page, address, "student_001", CHAPTER, WRITTEN, 1)
        course("grade", "--out", graded.out)
        assert graded.rows("student_001")[WRITTEN]["score"] == "1"
        enter_mark(page, address, "student_001", CHAPTER, WRITTEN, 2)
    assert graded.rows("student_001")[WRITTEN]["score"] == "2"
    page.locator(f"#{WRITTEN}").fill("3")
    page.keyboard.press("Tab")
    page.get_by_role("alert").wait_for()
    assert "not saved" in page.get_by_role("alert").inner_text()


def test_it_opens_at_a_written_answer_and_steps_through_the_class(address, page):
    page.goto(address)
    seen = set()
    for _ in range(3):
        wait_for_form(page)
        assert page.evaluate("document.activeElement.id") == WRITTEN
        assert "A journalist" in page.inner_text("body")
        assert "MARK SCHEME" not in page.content() and "hidden_test" not in page.content()
        seen.add(urlsplit(page.url).path)
        with page.expect_navigation(url=lambda url: urlsplit(url).path not in seen):
            page.get_by_role("link", name="Next").click()
    assert len(seen) == 3


def test_what_a_student_wrote_stays_text(address, page):
    open_submission(page, address, "student_003", CHAPTER)
    assert page.locator(".nbgrader_cell pre").first.text_content() == MARKUP
    assert page.locator("#planted").count() == 0
    assert page.evaluate("window.planted") is None


def test_nothing_is_read_or_written_without_the_token(address):
    listing = f"/formgrader/api/submitted_notebooks/{CHAPTER}/{CHAPTER}"
    submission = json.loads(fetch(address, listing)[1])[0]["id"]
    grades = f"/formgrader/api/grades?submission_id={submission}"
    grade = json.loads(fetch(address, grades)[1])[0]["id"]
    for path in ["/", "/?token=wrong", listing, grades, f"/formgrader/submissions/{submission}/"]:
        assert fetch(address, path, token=False)[0] == 403, path
    assert fetch(address, f"/formgrader/api/grade/{grade}", "PUT", token=False)[0] == 403
    assert fetch(address, listing, Host="elsewhere.invalid")[0] == 403


@pytest.mark.parametrize("method", ["GET", "POST", "PUT"])
def test_there_is_no_way_to_run_code_or_reach_files(address, method):
    actions = ["assign", "release", "unrelease", "collect", "generate_feedback", "release_feedback"]
    for path in [
        *(f"/api/{service}" for service in ("kernels", "sessions", "terminals", "contents")),
        *(f"/formgrader/api/assignment/{CHAPTER}/{action}" for action in actions),
        f"/formgrader/api/submission/{CHAPTER}/student_001/autograde",
        f"/formgrader/api/assignment/{CHAPTER}",
        "/formgrader/api/student/student_001",
        "/formgrader/manage_assignments",
        "/formgrader?path=.",
        "/files/seed.txt",
        "/lab",
    ]:
        assert fetch(address, path, method)[0] == 404, path


def test_a_folder_without_grades_and_a_port_in_use_are_named(graded, tmp_path):
    assert "not a grading folder" in course("mark", "--out", tmp_path, check=False).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = course("mark", "--out", graded.out, "--no-open", "--port", port, check=False)
    assert f"Cannot use port {port}" in done.stderr
