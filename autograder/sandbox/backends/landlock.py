"""Linux 5.13 and newer: Landlock refuses files, and seccomp the rest. It needs no privilege."""

import os
import struct
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.sandbox.access import FileAccess
from autograder.sandbox.backends import SCRATCHES
from autograder.sandbox.linux import libc
from autograder.sandbox.linux.seccomp import SystemCallFilter

# From linux/landlock.h. The calls have the same numbers on every architecture that Python supports.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1 << 1, 1 << 2, 1 << 3, 1 << 14
_RIGHTS_OF_FILES = _READ_FILE | _WRITE_FILE | _TRUNCATE
# Version 1 knows 13 rights, version 2 adds moving between folders, and version 3 truncating.
_RIGHTS_BY_VERSION = {1: 2**13 - 1, 2: 2**14 - 1, 3: 2**15 - 1}
_MEMORY_MAP = Path("/proc/self/maps")  # where threadpoolctl, and so KMeans, finds BLAS


class Landlock:
    """Two layers of rules: hundreds that every runner inherits, and a few of its own."""

    def __init__(self, home: Path) -> None:
        try:
            version = libc.call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
        except OSError:
            raise OSError("this kernel lacks Landlock, or has it turned off") from None
        self._all_rights = _RIGHTS_BY_VERSION[min(version, max(_RIGHTS_BY_VERSION))]
        self._home = home
        self._filter = SystemCallFilter()
        self._roots: list[Path] = []

    def prepare(self, access: FileAccess) -> None:
        readable = sorted(
            {path for root in access.readable for path in _all_but(root, access.hidden)}
        )
        mirrors = _mirror_search_path(self._home / "imports", readable)
        self._roots = [*access.readable, mirrors]
        # Each runner's own layer takes /proc away again, but for its memory map.
        self._restrict([*readable, mirrors, Path("/proc")], self._home / SCRATCHES)

    def enter(self, scratch: Path) -> None:
        os.chdir(scratch)
        os.open(_MEMORY_MAP, os.O_PATH)  # left open, or /proc may replace the file that is allowed
        self._restrict([*self._roots, _MEMORY_MAP], scratch)
        self._filter.load()

    def _restrict(self, readable: Iterable[Path], writable: Path) -> None:
        """Add a layer that refuses everything else."""
        handled = struct.pack("Q", self._all_rights)
        ruleset = libc.call("syscall", _CREATE_RULESET, handled, len(handled), 0)
        for path in readable:
            _allow(ruleset, path, _READ_FILE | _READ_DIR)
        for path in (writable, Path(os.devnull)):
            _allow(ruleset, path, self._all_rights)
        libc.forbid_new_privileges()
        libc.call("syscall", _RESTRICT_SELF, ruleset, 0)
        os.close(ruleset)


def _allow(ruleset: int, path: Path, rights: int) -> None:
    if not path.is_dir():
        rights &= _RIGHTS_OF_FILES
    target = os.open(path, os.O_PATH)
    rule = struct.pack("=Qi", rights, target)
    libc.call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
    os.close(target)


def _all_but(path: Path, hidden: frozenset[Path]) -> Iterator[Path]:
    """Paths that cover all of `path` that is not hidden.

    Landlock can only allow, so a folder with a secret in it is allowed entry by entry.
    """
    if path in hidden:
        return
    if any(secret.is_relative_to(path) for secret in hidden):
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _all_but(entry, hidden)
    else:
        yield path


def _mirror_search_path(mirrors: Path, readable: list[Path]) -> Path:
    """Stand a folder of links in for each on `sys.path` that imports could no longer list."""
    mirrors.mkdir()
    split = {path.parent for path in readable}
    for index, entry in enumerate(sys.path):
        folder = Path(entry).resolve()
        if folder in split and not any(folder.is_relative_to(path) for path in readable):
            mirror = mirrors / str(index)
            mirror.mkdir()
            for path in readable:
                if path.parent == folder:
                    (mirror / path.name).symlink_to(path)
            sys.path[index] = str(mirror)
    return mirrors


BACKEND = Landlock
