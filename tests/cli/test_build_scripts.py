"""These tests run `sci0 build` on scripts, texts and words, as an author would."""

import re
import shutil
from pathlib import Path

import pytest

from sci0.formats import vocab
from sci0.formats.game import Game
from sci0.formats.sco import parse_sco
from tests.support import DEMO, ROOT, logged, shared

ROOM = """;;; Sierra Script 1.0 - (do not remove this comment)
(script# 20)
(include game.sh)
(use Main)
(use System)
(public answer 0)
(class Riddle of Obj (properties wisdom 42) (method (ponder) (StrLen "café")))
(instance answer of Riddle)
"""


@pytest.fixture
def project(sci0):
    shutil.copytree(DEMO, "mygame")
    return Path("mygame")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def snapshot(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file() and "mygame" in path.parts}


def test_a_folder_builds_to_the_games_own_bytes_and_leaves_the_game_alone(sci0, project):
    before = snapshot()
    assert sci0("build", "mygame/src", "--out", "built").code == 0
    built, game = Game("built"), Game(project)
    assert {key: built.read(*key) for key in built.resources} == {
        key: game.read(*key) for key in game.resources if key.kind == "script"
    }
    assert Path("built/src/Main.sco").read_bytes() == (project / "src/Main.sco").read_bytes()
    assert snapshot() == before


def test_only_what_changed_gets_a_patch_file_in_the_game(sci0, project):
    edit(project / "src/Tower.sc", "Fourteen thousand", "Fifteen thousand")
    outcome = sci0("build", "mygame/src", "--out", "mygame")
    assert [path.name for path in project.glob("script.*")] == ["script.003"]
    assert "hides its namesake" in outcome.out and "script.003" in outcome.out
    edit(project / "src/Tower.sc", "Fifteen thousand", "Fourteen thousand")
    assert sci0("build", "mygame/src", "--out", "mygame").code == 0
    assert Game(project).read("script", 3) == Game(DEMO).read("script", 3)


def test_new_selectors_and_classes_are_added_after_the_old_ones(sci0, project):
    (project / "src/Riddle.sc").write_text(ROOM, "utf-8")
    outcome = sci0("build", "mygame/src/Riddle.sc", "--out", "mygame")
    assert "n020=Riddle" in outcome.out
    old, new = Game(DEMO), Game(project)
    assert new.selectors == [*old.selectors, "wisdom", "ponder"]
    classes = vocab.parse_classes(old.read("vocab", 996))
    assert vocab.parse_classes(new.read("vocab", 996)) == [*classes, 20]

    edit(project / "src/Riddle.sc", "(class Riddle", "(class Earlier of Obj) (class Riddle")
    assert sci0("build", "mygame/src/Riddle.sc", "--out", "mygame").code == 0
    names = parse_sco((project / "src/Riddle.sco").read_bytes())
    assert {found.name: found.species for found in names.classes} == {
        "Riddle": len(classes),
        "Earlier": len(classes) + 1,
    }
    assert logged("(StartGame) (Log 1)", project) == [1]


def test_scripts_built_one_by_one_elsewhere_agree_on_their_new_selectors(sci0, project):
    (project / "src/Riddle.sc").write_text(ROOM, "utf-8")
    (project / "src/Other.sc").write_text("(script# 21) (use System) (class Other of Obj (method (muse)))")
    for name in ("Riddle", "Other"):
        assert sci0("build", f"mygame/src/{name}.sc", "--out", "built").code == 0
    assert Game("built").selectors[-3:] == ["wisdom", "ponder", "muse"]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("windows-1252", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_a_source_builds_the_same_however_it_was_saved(sci0, project, encoding, newline):
    (project / "src/Riddle.sc").write_text(ROOM, "utf-8")
    assert sci0("build", "mygame/src/Riddle.sc", "--out", "clean").code == 0
    assert b"caf\xe9\0" in Path("clean/script.020").read_bytes()
    (project / "src/Riddle.sc").unlink()
    folder = (project / "src").rename(project / "SRC")
    for file in list(folder.iterdir()):
        file.rename(folder / file.name.upper())
    (folder / "GAME.SH").write_text((folder / "GAME.SH").read_text(), encoding, newline=newline)
    (folder / "RIDDLE.SC").write_text(ROOM.replace("(use Main)", '(use "mAIN")'), encoding, newline=newline)
    assert sci0("build", folder, "--out", "saved").code == 0
    assert Path("saved/script.020").read_bytes() == Path("clean/script.020").read_bytes()


def test_sources_build_without_any_sco_file(sci0, project):
    for file in project.glob("src/*.sco"):
        file.unlink()
    assert sci0("build", "mygame/src/Tower.sc", "--out", "built").code == 0
    assert len(Game("built").read("script", 3)) == len(Game(DEMO).read("script", 3))


def test_one_run_reports_every_error_and_writes_nothing(sci0, project):
    edit(project / "src/Cottage.sc", "(gEgo", "(gEggo")
    edit(project / "src/Tower.sc", "(Print", "(Prnt")
    edit(project / "src/Tower.sc", "(Said '", "(Said 'xyzzy,")
    edit(project / "src/Outside.sc", "(Print", "(Print 1")
    (project / "src/text.005.txt").write_text('0 "Fine."')
    before = snapshot()
    outcome = sci0("build", "mygame/src", "--out", "mygame")
    messages = [line for line in outcome.err.splitlines() if line.startswith("sci0: ")]
    assert (outcome.code, len(messages), snapshot()) == (2, 3, before)
    assert all(words in outcome.err for words in ("did you mean gEgo?", "did you mean Print?", "no word 'xyzzy'"))


def test_somebody_elses_patch_file_stops_the_whole_build(sci0, project):
    edit(project / "src/Cottage.sc", "Knees", "Elbows")
    edit(project / "src/Tower.sc", "Fourteen", "Fifteen")
    (project / "SCRIPT.003").write_bytes(b"\x82\0" + Game(DEMO).read("script", 3))
    before = snapshot()
    assert sci0("build", "mygame/src", "--out", "mygame").refuses("SCRIPT.003", "--force")
    assert snapshot() == before
    assert sci0("build", "mygame/src", "--out", "mygame", "--force").code == 0
    assert b"Fifteen" in (project / "SCRIPT.003").read_bytes()


def test_a_copied_source_does_not_replace_the_script_that_it_was_copied_from(sci0, project):
    (project / "src/Cellar.sc").write_text((project / "src/Tower.sc").read_text().replace("Fourteen", "Fifteen"))
    assert sci0("build", "mygame/src/Cellar.sc", "--out", "mygame").refuses("is script 3", "Tower.sc")
    assert "Cellar.sc is left out" in sci0("build", "mygame/src", "--out", "mygame").out
    assert not list(project.glob("script.*"))


def test_moving_a_global_asks_for_the_other_scripts_to_be_built(sci0, project):
    edit(project / "src/Main.sc", "(local", "(local gFirst")
    assert "has moved, so build every script" in sci0("build", "mygame/src/Main.sc", "--out", "one").err
    assert sci0("build", "mygame/src", "--out", "all").err == ""


def test_a_global_that_is_not_built_yet_names_its_source(sci0, project):
    edit(project / "src/Main.sc", "(local", "(local gBirds")
    edit(project / "src/Tower.sc", "(Print", "(Print gBirds")
    assert "it is new in Main.sc" in sci0("build", "mygame/src/Tower.sc", "--out", "built").err


def test_a_text_stores_accents_and_curly_quotes_as_a_script_does(sci0):
    Path("text.001.txt").write_text('0 "\u201cCafé\u201d"', "utf-8")
    assert sci0("build", "text.001.txt").code == 0
    assert Path("text.001").read_bytes()[2:] == b'"Caf\xe9"\0'


def test_words_alone_get_a_patch_file_only_if_they_changed(sci0, project):
    assert sci0("dump", "mygame", 0, "--kind", "vocab", "--out", "art").code == 0
    assert sci0("build", "art", "--out", "mygame").code == 0
    assert not (project / "vocab.000").exists()
    edit(Path("art/vocab.000.txt"), " gull", " gull xyzzy")
    assert "hides its namesake" in sci0("build", "art", "--out", "mygame").out
    assert (project / "vocab.000").exists()


def test_studio_syntax_is_named(sci0, project):
    (project / "src/Tower.sc").write_text('/* The tower */\n(include "sci.sh")\n(script 3)\n')
    outcome = sci0("build", "mygame/src", "--out", "built")
    assert outcome.code == 2 and "Tower.sc:1:1: this source is in SCI Studio's older syntax" in outcome.err


def test_the_game_and_the_output_folder_must_be_known(sci0, project):
    assert sci0("build", "mygame/src").refuses("--out")
    shutil.copytree(project / "src", "elsewhere/sources")
    assert sci0("build", "elsewhere/sources", "--out", "built").refuses("no game", "--game")
    assert sci0("build", "elsewhere/sources", "--out", "built", "--game", "mygame").code == 0


def test_a_word_that_is_added_to_the_dump_can_be_used_in_the_same_build(sci0, project):
    assert sci0("dump", "mygame", 0, "--kind", "vocab", "--out", "mygame/src").code == 0
    with (project / "src/vocab.000.txt").open("a") as words:
        words.write("900 imperative-verb: Xyzzy, plugh ; magic\n")
    edit(project / "src/Tower.sc", "(Said '", "(Said 'xyzzy,")
    assert sci0("build", "mygame/src", "--out", "mygame").code == 0
    added = set(vocab.parse_words(Game(project).read("vocab", 0))) ^ set(vocab.parse_words(Game(DEMO).read("vocab", 0)))
    assert added == {("xyzzy", 0x800, 900), ("plugh", 0x800, 900)}


def test_words_that_lack_some_of_the_games_get_a_warning(sci0, project):
    (project / "src/vocab.000.txt").write_text("1 noun: gull")
    (project / "src/Riddle.sc").write_text(ROOM, "utf-8")
    outcome = sci0("build", "mygame/src/Riddle.sc", "mygame/src/vocab.000.txt", "--out", "built")
    assert outcome.code == 0 and "vocab.000.txt: warning: this lacks" in outcome.err


def test_the_manuals_new_room_builds_for_a_game_made_from_the_template(sci0):
    chapter = (ROOT / "docs/building.md").read_text("utf-8").partition("## A new room")[2]
    picture, dump, word, source, commands = re.findall(r"```\w+\n(.*?)```", chapter, re.DOTALL)
    shutil.copytree(shared("original", "betrayed-alliance", "game"), "template", copy_function=shutil.copyfile)
    Path("template").chmod(0o755)
    Path("template/SRC").chmod(0o755)
    folder = Path("template/SRC").rename("template/src")
    assert sci0(*dump.split()[1:]).code == 0
    with (folder / "vocab.000.txt").open("a") as words:
        words.write(word)
    (folder / "pic.002.txt").write_text(picture)
    (folder / "rm002.sc").write_text(source)
    assert sci0(*commands.splitlines()[0].split()[1:]).code == 0
    assert Game("template").has("pic", 2) and b"A sparrow" in Game("template").read("script", 2)


def test_a_text_comes_back_from_its_dump_with_every_byte(sci0, project):
    data = bytes(range(1, 256)) + b'\0\0 \\x41 "a"; \\\xff\0'
    (project / "text.007").write_bytes(b"\x83\0" + data)
    assert sci0("dump", "mygame", 7, "--kind", "text", "--out", "texts").code == 0
    assert sci0("build", "texts", "--out", "built").code == 0
    assert Game("built").read("text", 7) == data


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("text.001.txt", '0 "a"\n"b"', ":2: expected a line such as 1 "),
        ("text.001.txt", '0 "a"\n0 "b"', "entry 0 already"),
        ("text.001.txt", '0 "say "hello""', "write a double quote as"),
        ("vocab.000.txt", "1 noun: a\nnoun: b", "2 is free"),
        ("vocab.000.txt", "1 noun: a\n2 noun: a", "in group 1 already"),
        ("vocab.000.txt", "1 nuon: a", "no word class"),
        ("game.sh", "(define A 1)", "build the .sc files"),
        ("vocab.997.txt", "0 species", "only for reading"),
    ],
)
def test_a_mistake_in_a_text_or_the_words_is_one_line(sci0, name, text, words):
    Path(name).write_text(text)
    assert sci0("build", name).refuses(name, words)
