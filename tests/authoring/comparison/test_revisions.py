"""The old build may be a git revision of the game's folder."""

import shutil
import subprocess

import pytest

from tests.authoring.comparison.support import compare, edit
from tests.authoring.explorer.support import FIRE
from tests.support import DEMO

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def git(folder, *arguments):
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True).stdout


@pytest.fixture
def committed(tmp_path):
    """This fixture gives Gull Point in a subfolder of a repository, whose first commit does not have it yet."""
    repository = tmp_path / "my project"
    game = shutil.copytree(DEMO, repository / "games" / "gull point")
    git(repository, "init")
    git(repository, "commit", "--allow-empty", "-m", "Begin")
    git(repository, "add", ".")
    git(repository, "commit", "-m", "Add the game")
    return game


def test_a_revision_is_read_without_touching_the_working_tree(sci0, committed):
    edit(committed, ("Cottage.sc", FIRE, f"{FIRE} (Print {{Welcome.}})"))
    before = git(committed, "status", "--porcelain", "--branch")
    _, [finding] = compare(sci0, committed, old="HEAD")
    assert (finding["before"], finding["after"]) == ("nothing", '"Welcome."')
    assert git(committed, "status", "--porcelain", "--branch") == before


@pytest.mark.parametrize(
    ("revision", "reason"),
    [
        ("nonesuch", "has no such revision"),
        ("HEAD~1..HEAD", "has no such revision"),
        ("HEAD~1", "must hold the compiled game"),
        ("--all", "cannot be written like that"),
        ("", "cannot be written like that"),
    ],
)
def test_a_bad_revision_is_refused_before_anything_is_written(sci0, committed, tmp_path, revision, reason):
    assert sci0("explore", committed, f"--against={revision}", "--out", "found").refuses(reason)
    assert not (tmp_path / "found").exists()


def test_a_game_outside_any_repository_has_no_revisions(sci0, game, monkeypatch, tmp_path):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    assert sci0("explore", game, "--against", "HEAD", "--out", "found").refuses("no such folder", "git says")


def test_git_may_be_missing(sci0, game, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert sci0("explore", game, "--against", "HEAD", "--out", "found").refuses("git is not installed")
