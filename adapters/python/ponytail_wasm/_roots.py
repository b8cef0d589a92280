"""The four folders that the component may name files in, and what it may do in each."""

import os
import re
import stat
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ._sandbox import Fault
from ._values import Case, File, Location, Prune, Write

MOST_READ = 256 * 1024 + 1
NO_FOLDER = "its folder is unknown; is HOME set?"
WINDOWS = sys.platform == "win32"
MOST_PROJECTS = 8


class Project(NamedTuple):
    folder: str
    """The folder above it has no links in its path, so that we can tell whether a link leaves."""
    is_above: bool
    """It is above the session's folder, where the user has not chosen to work."""


def home_of(env: Mapping[str, str]) -> str | None:
    return env.get("USERPROFILE" if WINDOWS else "HOME") or None


class Roots:
    def __init__(self, env: Mapping[str, str], cwd: str, harness: str | None = None) -> None:
        self._env, self._cwd, self._harness = env, cwd, harness
        self._projects: list[Project] | None = None

    def _ours(self, xdg: str, in_home: str, on_windows: str) -> str | None:
        base, home = self._env.get(xdg), home_of(self._env)
        if not base or not os.path.isabs(base):
            base = (WINDOWS and self._env.get(on_windows)) or (home and os.path.join(home, in_home))
        return os.path.join(base, "ponytail") if base else None

    def _find(self, root: str) -> str | None:
        if root == "config":
            return self._ours("XDG_CONFIG_HOME", ".config", "APPDATA")
        if root == "state":
            return self._ours("XDG_STATE_HOME", ".local/state", "LOCALAPPDATA")
        return self._harness if root == "harness" else None

    def _path(self, location: Location, writing: bool) -> str | None:
        root, name = location
        in_harness = name.startswith(".ponytail-") or (not writing and name == "settings.json")
        is_plain = re.fullmatch(r"(?!\.+$)[A-Za-z0-9._-]{1,200}", name)
        if not is_plain or (root == "project" and writing) or (root == "harness" and not in_harness):
            raise Fault(f"the component may not use {name!r} in {root}")
        folder = self._find(root)
        return os.path.join(folder, name) if folder else None

    def read(self, location: Location, start: str | None) -> list[File]:
        """One file or, in the project root, one for each `.ponytail`."""
        path = self._path(location, False)
        if location.root != "project":
            return [_read(location, path)]
        if self._projects is None:
            self._projects = []
            # The working folder may have been deleted.
            with suppress(OSError, ValueError):
                self._projects = _find_projects(os.path.abspath(os.path.join(self._cwd, start or "")))
        return [_read(location, os.path.join(it.folder, location.name), it) for it in self._projects] or [
            _read(location, None)
        ]

    def write(self, write: Write) -> str | None:
        """Returns why the write failed, if it did."""
        path = self._path(write.location, True)
        if path is None:
            return NO_FOLDER
        try:
            if write.text is None:
                Path(path).unlink(missing_ok=True)
            else:
                _replace(Path(path), write.text.encode(), precious=write.location.root == "config")
        except OSError as error:
            return error.strerror or str(error)
        return None

    def prune(self, old: Prune) -> None:
        with suppress(OSError), os.scandir(self._find("state") or "") as entries:
            for entry in entries:
                with suppress(OSError):
                    if entry.name.endswith(old.suffix) and _age_days(entry.stat(follow_symlinks=False)) >= old.days:
                        os.unlink(entry)


def _age_days(status: os.stat_result) -> int:
    return int((time.time() - status.st_mtime) / 86_400)


def _find_projects(start: str) -> list[Project]:
    projects, folder = [], start
    while True:
        if os.path.isdir(os.path.join(folder, ".ponytail")):
            projects.append(Project(os.path.join(os.path.realpath(folder), ".ponytail"), folder != start))
        if os.path.exists(os.path.join(folder, ".git")) or os.path.dirname(folder) == folder:
            return projects[:MOST_PROJECTS]
        folder = os.path.dirname(folder)


def _read(location: Location, path: str | None, project: Project | None = None) -> File:
    if path is None:
        return File(
            location, location.name, Case("unreadable", NO_FOLDER) if location.root == "harness" else Case("absent")
        )
    try:
        status = os.stat(path)
        # Opening a named pipe would wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise OSError("it is not a regular file")
        if (
            project
            and project.is_above
            and not WINDOWS
            and {status.st_uid, os.lstat(project.folder).st_uid} != {os.geteuid()}
        ):
            raise OSError("another user owns it, so it is ignored")
        if project and not os.path.realpath(path).startswith(project.folder + os.sep):
            raise OSError("it is a link that leaves .ponytail")
        with open(path, "rb") as file:
            # A time in the future is from a clock that was wrong. Counting it as old gets the file written again.
            return File(location, path, Case("bytes", file.read(MOST_READ)), abs(_age_days(status)))
    except (FileNotFoundError, NotADirectoryError):
        return File(location, path, Case("absent"))
    except OSError as error:
        return File(location, path, Case("unreadable", error.strerror or str(error)))


def _replace(path: Path, data: bytes, precious: bool) -> None:
    """A precious file is the user's: it keeps its links and permissions, and outlives a power cut."""
    path = Path(os.path.realpath(path)) if precious else path
    mode = path.stat().st_mode if precious and path.exists() else None
    if mode is not None and not mode & 0o222:
        raise OSError("the file is read-only")
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.urandom(8).hex()}{path.name}")
    try:
        with temporary.open("xb") as file:
            if mode is not None:
                temporary.chmod(mode)
            file.write(data)
            if precious:
                file.flush()
                os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
