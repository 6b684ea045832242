"""The routes that marking needs, and no others.

This is not a Jupyter server with things turned off. It has no kernels, terminals or file access
to begin with, and it reads no Jupyter or nbgrader settings, so none can add them.
"""

import html
import logging
import secrets
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import jinja2
import sqlalchemy
from jupyter_server.auth.identity import IdentityProvider
from nbconvert.exporters.html import HTMLExporter
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.server_extensions.formgrader import apihandlers, handlers
from tornado import web

from autograder.marking.handlers import NotFound, Overview, Start, adapted

_TEMPLATES = str(Path(__file__).parent / "templates")
_POLICY = "default-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"
_ALLOWED = {
    handlers.GradebookNotebookSubmissionsHandler,
    handlers.SubmissionHandler,
    handlers.SubmissionNavigationHandler,
    apihandlers.SubmittedNotebookCollectionHandler,
    apihandlers.FlagSubmissionHandler,
    apihandlers.GradeCollectionHandler,
    apihandlers.GradeHandler,
    apihandlers.CommentCollectionHandler,
    apihandlers.CommentHandler,
}


def application(root: Path, token: str) -> web.Application:
    stock = [*handlers.default_handlers, *apihandlers.default_handlers]
    routes: list[Any] = [
        (r"/", Start),
        (r"/formgrader/gradebook(?:/[^/]*)?/?", Overview),
        *((pattern, adapted(handler)) for pattern, handler, *_ in stock if handler in _ALLOWED),
        (r"/formgrader/static/(.*)", web.StaticFileHandler, {"path": handlers.static_path}),
    ]
    database = sqlalchemy.URL.create(
        "sqlite", database=str(root.resolve() / "gradebook.db"), query={"timeout": "30"}
    )
    folder = CourseDirectory(root=str(root.resolve()))
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    return web.Application(
        routes,
        default_handler_class=NotFound,
        log_function=lambda _: None,
        identity_provider=IdentityProvider(token=token),
        cookie_secret=secrets.token_bytes(32),
        xsrf_cookies=True,
        headers={"Content-Security-Policy": _POLICY},
        nbgrader_formgrader=SimpleNamespace(coursedir=folder, url_prefix="."),
        nbgrader_gradebook=Gradebook(database),
        nbgrader_bad_setup=False,
        nbgrader_jinja2_env=jinja2.Environment(
            loader=jinja2.FileSystemLoader([_TEMPLATES, handlers.template_path]), autoescape=True
        ),
        nbgrader_exporter=_Exporter(  # type: ignore[no-untyped-call]
            template_name="formgrade",
            template_file="submission.html.j2",
            extra_template_basedirs=[handlers.template_path],
            extra_template_paths=[_TEMPLATES],
        ),
    )


class _Exporter(HTMLExporter):
    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        """Formgrader's page takes these as HTML."""
        for name in ("student", "first_name", "last_name", "notebook_path"):
            resources[name] = html.escape(resources[name] or "")
        return super().from_filename(filename, resources, **options)
