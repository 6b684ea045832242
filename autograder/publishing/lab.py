"""JupyterLab as a student needs it: offline, in this environment, without instructors' tools."""

import os
import sysconfig
from pathlib import Path
from typing import Any

from jupyterlab.handlers.announcements import NeverCheckForUpdate
from jupyterlab.labapp import LabApp
from traitlets.config.loader import Config

_NBGRADER_SERVICES = ["assignment_list", "course_list", "formgrader", "validate_assignment"]
# Even with no feed to fetch, the announcements would ask for leave to fetch it.
_HIDDEN = ["@jupyter/nbgrader", "@jupyterlab/apputils-extension:announcements"]


def serve(folder: Path, notebook: Path | None, ip: str | None) -> None:
    """Run JupyterLab in `folder` until it is stopped, opening at `notebook` if one is given."""
    # The environment may not be activated, yet its kernel and its commands must be the ones found.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    config = Config()
    config.ServerApp.update(
        root_dir=str(folder.resolve()),
        allow_root=True,
        log_level="WARN",  # the address to open is still shown
        jpserver_extensions={
            f"nbgrader.server_extensions.{name}": False for name in _NBGRADER_SERVICES
        },
        tornado_settings={"page_config_hook": _hide_extensions},
    )
    config.LabApp.update(
        news_url=None, check_for_updates_class=NeverCheckForUpdate, extension_manager="readonly"
    )
    if ip:
        config.ServerApp.ip = ip
    if notebook:
        config.LabApp.default_url = f"/lab/tree/{notebook.as_posix()}"
    LabApp.initialize_server(config=config).start()  # type: ignore[no-untyped-call]


def _hide_extensions(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    return {**page, "disabledExtensions": [*page["disabledExtensions"], *_HIDDEN]}
