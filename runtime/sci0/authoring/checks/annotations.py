"""In GitHub Actions, a finding is also printed as a workflow command, which GitHub shows beside the source's line."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from sci0.authoring.checks.findings import Finding, Severity, gravest_first
from sci0.errors import printable

_COMMANDS: dict[Severity, str] = {"error": "error", "warning": "warning", "note": "notice"}
# A message cannot hold a line break, since `printable` has replaced those.
_MESSAGE_ESCAPES = str.maketrans({"%": "%25"})
_PROPERTY_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A", ":": "%3A", ",": "%2C"})


def annotations(findings: Iterable[Finding], game_folder: Path) -> Iterator[str]:
    """This function yields a line for each finding, or nothing outside GitHub Actions.

    GitHub shows only the first few annotations of a step, so the gravest come first.
    """
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return
    folder = _from_the_repository(game_folder)
    for finding in gravest_first(findings):
        properties = {}
        if finding.location and folder is not None:
            properties = {"file": (folder / finding.location.file).as_posix(), "line": str(finding.location.line)}
        properties["title"] = printable(f"{finding.rule} ({finding.full_place})")
        listed = ",".join(f"{name}={value.translate(_PROPERTY_ESCAPES)}" for name, value in properties.items())
        yield f"::{_COMMANDS[finding.severity]} {listed}::{printable(finding.message).translate(_MESSAGE_ESCAPES)}"


def _from_the_repository(game_folder: Path) -> Path | None:
    """This function returns the game's folder as a path from the root of its repository, or None if it is in none.

    The root is usually the workspace, but a workflow may check the repository out into a folder within that.
    """
    folder = game_folder.resolve()
    workspace = Path(os.environ.get("GITHUB_WORKSPACE") or Path.cwd()).resolve()
    is_workspace_known = bool(os.environ.get("GITHUB_WORKSPACE"))
    for root in (folder, *folder.parents):
        if (root / ".git").is_dir() or (is_workspace_known and root == workspace):
            return folder.relative_to(root)
    return folder.relative_to(workspace) if folder.is_relative_to(workspace) else None
