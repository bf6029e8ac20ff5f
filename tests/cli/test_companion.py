"""`sci0 companion` sets three keys of game.ini, changes no other byte, and can undo that."""

import codecs
import locale
import sys
import sysconfig
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sci0.cli import companion
from sci0.formats.companion import GameIni, debug_room

KEYS = "ExeProfile=Other\r\nExecutable=sci0w.exe\r\nExeCmdLineParameters=room ."
USUAL = "; Café\r\n[Game]\r\nName=Café\r\n\r\n[Script]\r\nn000=Main\r\n"
USUAL_SET_UP = USUAL.replace("Name=Café", f"Name=Café\r\n{KEYS}")
EDITS = {
    "CRLF": (USUAL, USUAL_SET_UP),
    "LF": (USUAL.replace("\r", ""), USUAL_SET_UP.replace("\r", "")),
    "no last line break": ("[Game]\r\nName=x ", f"[Game]\r\nName=x \r\n{KEYS}"),
    "no section": ("[Script]\r\nExecutable=x\r\n\x1a", f"[Script]\r\nExecutable=x\r\n[Game]\r\n{KEYS}\r\n\x1a"),
    "empty": ("", f"[Game]\r\n{KEYS}\r\n"),
    "letter case, spaces and twins": (
        ";Executable=a\n [GAME] \nexecutable = b.exe \nEXEPROFILE=DOSBox\nexecmdlineparameters=\nExecutable=c\n[Game]",
        ";Executable=a\n [GAME] \nexecutable =sci0w.exe\nEXEPROFILE=Other\nexecmdlineparameters=room .\nExecutable=c\n"
        "[Game]",
    ),
}


@pytest.fixture
def ini(game, monkeypatch):
    monkeypatch.setattr(companion, "_launcher", lambda: (Path("sci0w.exe"), ""))
    (game / "game.ini").unlink(missing_ok=True)
    return game / "GAME.INI"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("before", "after"), EDITS.values(), ids=EDITS)
def test_only_the_three_keys_change_and_undo_restores_every_byte(sci0, game, ini, before, after, encoding):
    ini.write_bytes(before.encode(encoding))
    untouched = contents(game)
    assert sci0("companion", game).code == 0
    assert ini.read_bytes() == after.encode(encoding)
    assert "already" in sci0("companion", game).out
    assert sci0("companion", game, "--undo").code == 0
    assert contents(game) == untouched
    assert "nothing to undo" in sci0("companion", game, "--undo").out


@given(st.lists(st.sampled_from([b"\r\n", b"\n", b"[Game]", b"[View]", b"Executable", b"=", b" ", b"\x81", b";"])))
def test_fuzz_any_edit_can_be_undone(pieces):
    before = b"".join(pieces)
    ini = GameIni(before)
    ini.set("Executable", "x", "ascii")
    edited = GameIni(bytes(ini))
    assert edited.get("Executable") == "x"
    edited.restore("Executable", GameIni(before))
    assert bytes(edited) == before


def test_a_game_without_the_file_is_left_without_it(sci0, game, ini):
    untouched = contents(game)
    sci0("companion", game)
    assert (game / "game.ini").read_bytes() == f"[Game]\r\n{KEYS}\r\n".encode()
    sci0("companion", game, "--undo")
    assert contents(game) == untouched


def test_later_edits_survive_a_second_run_and_undo(sci0, game, ini, monkeypatch):
    ini.write_bytes(b"[Game]\nExecutable=RUN.EXE\n")
    sci0("companion", game)
    ini.write_bytes(ini.read_bytes().replace(b"room .", b"room . --mute") + b"[Script]\nn005=cave\n")
    monkeypatch.setattr(companion, "_launcher", lambda: (Path("pythonw.exe"), "-P -m sci0.cli.no_console "))
    sci0("companion", game)
    assert b"=pythonw.exe\n" in ini.read_bytes()
    assert b"=-P -m sci0.cli.no_console room . --mute\n" in ini.read_bytes()
    ini.write_bytes(ini.read_bytes().replace(b"Other", b"ScummVM"))
    sci0("companion", game, "--undo")
    assert ini.read_bytes() == b"[Game]\nExecutable=RUN.EXE\nExeProfile=ScummVM\n[Script]\nn005=cave\n"


def test_the_path_is_written_in_the_systems_code_page_or_refused(sci0, game, ini, monkeypatch):
    ini.write_bytes(b"")
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1252")
    monkeypatch.setattr(companion, "_launcher", lambda: (Path("Юра", "sci0w.exe"), ""))
    untouched = contents(game)
    assert sci0("companion", game).refuses("GAME.INI", "plainer name")
    assert contents(game) == untouched
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1251")
    sci0("companion", game)
    assert "Юра".encode("cp1251") in ini.read_bytes()


def test_what_windows_could_not_read_is_named(sci0, game, ini, tmp_path):
    ini.write_bytes("[Game]".encode("utf-16-le"))
    assert sci0("companion", game).refuses("GAME.INI", "not text")
    ini.write_bytes(codecs.BOM_UTF8 + b"[Game]")
    assert "byte-order mark" in sci0("companion", game).err
    assert sci0("companion", tmp_path).refuses("no SCI0 game")


def test_the_program_is_the_installed_launcher_or_else_python(monkeypatch, tmp_path):
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(tmp_path))
    python, parameters = companion._launcher()
    assert python.is_file() and "-m sci0.cli.no_console" in parameters
    launcher = tmp_path / ("sci0w.exe" if sys.platform == "win32" else "sci0w")
    launcher.touch()
    assert companion._launcher() == (launcher, "")


@pytest.mark.parametrize(
    ("data", "room"),
    [(b"22\0", 22), (b" ", None), (b"", None), (b"x", None), (b" 7\r\n", 7), ("31\r\n".encode("utf-16"), 31)],
)
def test_the_debug_file_is_read_as_companion_or_a_person_writes_it(tmp_path, data, room):
    assert debug_room(tmp_path) is None
    (tmp_path / "SDEBUG.TXT").write_bytes(data)
    assert debug_room(tmp_path) == room
