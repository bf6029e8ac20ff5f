"""The old build is a folder, or else a git revision of the new build's folder, which is copied to a temporary one.

Git is only asked to read. The working tree, the index and the branches stay as they are.
"""

import io
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sci0.errors import Sci0Error
from sci0.formats.game import MAX_GAME_BYTES, Game
from sci0.phrasing import quoted

_MOST_QUOTED = 80  # characters of the user's text in a message
_NAME = r"(?!\.\.?$)[^/\\:]+"  # of a file, which cannot lead out of its folder on any system
# This matches a line of `git ls-tree -l` for a plain file that a game may read: its object, its size and its path.
_GAME_FILE = re.compile(rf"100[0-7]{{3}} blob (\w+) +([0-9]+)\t((?:src/|patches/)?{_NAME})", re.IGNORECASE)


@contextmanager
def old_build(name: str, new_folder: Path) -> Iterator[Game]:
    """This context gives the game that the user has named. A folder of that name comes before a revision."""
    if name and _exists(Path(name)):
        yield Game(name)
        return
    with tempfile.TemporaryDirectory(prefix="sci0-", ignore_cleanup_errors=True) as folder:
        _copy_files(_commit_of(name, new_folder), new_folder, Path(folder))
        try:
            game = Game(folder)
        except Sci0Error as error:
            reason = str(error).replace(folder, f"{new_folder} at revision {quoted(name, _MOST_QUOTED)}")
            raise Sci0Error(f"{reason}; the revision must hold the compiled game, and not only its sources") from None
        yield game


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except (OSError, ValueError):  # A revision such as main@{1} need not be a valid name for a file.
        return False


def _commit_of(revision: str, folder: Path) -> str:
    """This function returns the hash of the commit that a revision names. Only here does git see the user's text."""
    no_folder = f"--against {quoted(revision, _MOST_QUOTED)}: there is no such folder"
    if not revision or revision.startswith("-") or "\0" in revision:  # Git would take a dash for an option.
        raise Sci0Error(f"{no_folder}, and a git revision cannot be written like that")
    try:
        _git(folder, "rev-parse", "--git-dir")
    except Sci0Error as error:
        raise Sci0Error(f"{no_folder}, and it cannot be a revision of {folder}: {error}") from None
    try:
        found = _git(folder, "rev-parse", "--verify", "--quiet", revision).decode().strip()
        return _git(folder, "rev-parse", "--verify", "--quiet", f"{found}^{{commit}}").decode().strip()
    except Sci0Error:
        raise Sci0Error(f"{no_folder}, and the git repository of {folder} has no such revision") from None


def _copy_files(commit: str, folder: Path, target: Path) -> None:
    """This function writes the game's files as they are in a commit. Run in a subfolder, git lists only that."""
    listing = _git(folder, "ls-tree", "-r", "-l", "-z", commit).decode(errors="replace").split("\0")
    files = [found.groups() for found in map(_GAME_FILE.fullmatch, listing) if found]
    if sum(int(size) for _, size, _ in files) > MAX_GAME_BYTES:
        raise Sci0Error(f"{folder}: in that revision, the files are over the limit of {MAX_GAME_BYTES:,} bytes")
    wanted = "".join(f"{name}\n" for name, _, _ in files)
    contents = io.BytesIO(_git(folder, "cat-file", "--batch", stdin=wanted.encode()))
    try:
        for _, size, path in files:
            contents.readline()  # Each file comes between a heading and an empty line.
            (target / path).parent.mkdir(exist_ok=True)
            (target / path).write_bytes(contents.read(int(size)))
            contents.readline()
    except OSError as error:
        raise Sci0Error(f"{error.filename}: cannot copy the old build here: {error.strerror}") from None


def _git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    try:
        done = subprocess.run(["git", "-C", str(folder), *arguments], input=stdin, capture_output=True, check=False)
    except OSError:
        raise Sci0Error("git is not installed, or not on the PATH") from None
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise Sci0Error(f"git says {quoted(reason.removeprefix('fatal: '), 2 * _MOST_QUOTED)}")
    return done.stdout
