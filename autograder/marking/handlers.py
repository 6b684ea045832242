"""Formgrader's handlers fitted to a grading folder, and the pages that lead to them."""

from http import HTTPStatus
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.server_extensions.formgrader.base import BaseHandler
from sqlalchemy import text
from tornado import web

_WORKSHEETS = text(
    """SELECT assignment.name AS assignment, notebook.name AS notebook,
        count(DISTINCT handed_in.id) AS submissions, count(grade.id) AS waiting,
        min(grade.notebook_id) AS first_waiting
    FROM submitted_notebook handed_in
    JOIN notebook ON notebook.id = handed_in.notebook_id
    JOIN assignment ON assignment.id = notebook.assignment_id
    LEFT JOIN grade ON grade.notebook_id = handed_in.id AND grade.needs_manual_grade
    GROUP BY 1, 2 ORDER BY 1, 2"""
)
_SUBMISSION_IDS = text(
    """SELECT handed_in.id FROM submitted_notebook handed_in
    JOIN notebook ON notebook.id = handed_in.notebook_id
    JOIN assignment ON assignment.id = notebook.assignment_id
    WHERE assignment.name = :assignment AND notebook.name = :notebook ORDER BY 1"""
)


class _Listings:
    """In place of `NbGraderAPI`, which can run notebooks, and loads settings that are code."""

    def __init__(self, gradebook: Gradebook) -> None:
        self._gradebook = gradebook

    def get_notebook_submission_indices(self, assignment: str, notebook: str) -> dict[str, int]:
        names = {"assignment": assignment, "notebook": notebook}
        ids = self._gradebook.db.scalars(_SUBMISSION_IDS, names)
        return {submission: index for index, submission in enumerate(ids)}

    def get_notebook_submissions(self, assignment: str, notebook: str) -> list[dict[str, Any]]:
        rows = self._gradebook.notebook_submission_dicts(notebook, assignment)
        ordered = sorted(rows, key=lambda row: row["id"])
        return [row | {"index": index} for index, row in enumerate(ordered)]

    def _filter_existing_notebooks(self, _assignment: str, notebooks: list[Any]) -> list[Any]:
        return notebooks  # every one has its marking copy


class _Handler(BaseHandler):  # type: ignore[misc]
    @property
    def api(self) -> _Listings:
        return _Listings(self.gradebook)

    def get_login_url(self) -> str:
        raise web.HTTPError(HTTPStatus.FORBIDDEN)

    def write_error(self, status_code: int, **_: Any) -> None:
        self.set_header("Content-Type", "text/plain")
        self.finish(
            f"{HTTPStatus(status_code).phrase}. Use the address that `course mark` printed."
        )

    def on_finish(self) -> None:
        # `course grade` may write between two requests, so nothing that was read is kept.
        self.gradebook.db.remove()


def adapted(stock: type) -> type:
    return type(stock.__name__, (_Handler, stock), {})


class Start(_Handler):
    @web.authenticated
    def get(self) -> None:
        rows = self.gradebook.db.execute(_WORKSHEETS).all()
        first = next((row.first_waiting for row in rows if row.waiting), None)
        self.redirect(f"/formgrader/submissions/{first}/" if first else "/formgrader/gradebook")


class Overview(_Handler):
    @web.authenticated
    def get(self) -> None:
        rows = self.gradebook.db.execute(_WORKSHEETS).all()
        self.write(self.render("overview.tpl", worksheets=rows, base_url=""))


class NotFound(_Handler):
    def prepare(self) -> None:
        raise web.HTTPError(HTTPStatus.NOT_FOUND)

    def check_xsrf_cookie(self) -> None:
        """Nothing is here, whatever the method."""
