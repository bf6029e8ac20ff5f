"""Findings, crash reports, listings and coverage point at lines of the author's source."""

import json
import shutil
from pathlib import Path

import pytest

from sci0 import Engine, Game, Sci0Error, cache_files
from sci0.analysis.wording import wording_of
from sci0.authoring.checks.checker import Checker
from sci0.language.compiler import Compiler
from tests.authoring.explorer.support import FIRE, PET, SEARCH, explore
from tests.support import DEMO, ROOT, recompile

COTTAGE = "src/Cottage.sc"
DOOR = "'look,open,close/door'"
ENTRY = "posn: 76 142"


def line_of(game, text, file=COTTAGE):
    [line] = [number for number, line in enumerate((game / file).read_text().split("\n"), 1) if text in line]
    return line


def edit(game, old, new, file=COTTAGE):
    """This function changes a source, and does not build it."""
    text = (game / file).read_text()
    assert old in text
    (game / file).write_text(text.replace(old, new, 1))


def check(sci0, game):
    return json.loads(sci0("check", game, 2, "--json").out)


def script_findings(sci0, game):
    return [finding for finding in check(sci0, game) if "script" in finding]


@pytest.mark.parametrize(
    ("old", "new", "culprit"),
    [
        (DOOR, "'look&take'", "'look&take'"),
        ("view vFire x 118", "x 118\nview 77\n", "view 77"),
        (FIRE, "(fire\ninit:\nsetMotion: 0\nsetCycle: Forward)", "setMotion:"),
        (PET, "(Print\n77 0)", "(Said 'pet,talk/cat')"),
    ],
)
def test_a_rule_points_at_the_spec_the_property_or_the_message(sci0, game, old, new, culprit):
    recompile(game, "Cottage.sc", old, new)
    [found] = script_findings(sci0, game)
    assert (found["file"], found["line"], found["exact"]) == (COTTAGE, line_of(game, culprit), True)
    assert sci0("check", game, 2).out.startswith(f"{COTTAGE}:{found['line']}: error: {found['rule']} (script.002, ")


def test_a_finding_in_an_edited_method_has_its_first_line_and_says_so(sci0, game):
    recompile(game, "Cottage.sc", DOOR, "'look&take'")
    edit(game, PET, "(Print 1 2)")
    heading = f"{COTTAGE}:{line_of(game, '(method (handleEvent')}"
    error, warning = sci0("check", game, 2).out.splitlines()[:2]
    assert error.startswith(f"{heading}: error: bad-said") and "first line only" in error
    assert warning.startswith(f"{heading}: warning: unbuilt-source")


def test_without_sources_a_finding_is_as_it_was(sci0, game):
    recompile(game, "Cottage.sc", DOOR, "'look&take'")
    shutil.rmtree(game / "src")
    assert sci0("check", game, 2).out.startswith("script.002: error: bad-said (cottage::handleEvent): ")
    assert [(found["file"], found["line"]) for found in script_findings(sci0, game)] == [(None, None)]


def test_the_report_quotes_the_source_as_text(sci0, game):
    recompile(game, "Cottage.sc", FIRE, "(fire view: 77) ; <script>")
    sci0("check", game, 2, "--report", "page")
    quoted = f'<span class="here"><i>{line_of(game, "view: 77")}</i>(fire view: 77) ; &lt;script&gt;</span>'
    assert quoted in Path("page/index.html").read_text()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (ENTRY, "posn: 76 143", "cottage::init"),
        ("It stands open", "It stands ajar", "cottage::handleEvent"),
        (DOOR, "'look/door'", "cottage::handleEvent"),
        ("(if (Done dLit) 1)", "(if (not (Done dLit)) 1)", "cottage::init"),
        ("(Near 252 164 42)", "(Near 252 164 43)", "FillCan"),
        ("horizon 100", "horizon 90", "the property horizon of cottage"),
        ("(instance gurgle", "(instance stool of Prop) (instance gurgle", "stool, which is new"),
        ("(method (doit)", "(method (cue) 1) (method (doit)", "the list of cottage's methods"),
        ("(public cottage 0)", "(public cottage 0) (local count)", "its list of variables"),
        ("(public cottage 0)", "(public cottage 0 fire 1)", "its public block"),
    ],
)
def test_a_source_that_was_edited_since_the_build_is_a_warning(sci0, game, old, new, words):
    assert script_findings(sci0, game) == []
    edit(game, old, new)
    [found] = script_findings(sci0, game)
    assert (found["rule"], found["severity"]) == ("unbuilt-source", "warning")
    assert words in found["message"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (FIRE, f"; a comment\n\n{FIRE}"),
        (DOOR, "'examine,open,close/door'"),
        (FIRE, "(fire init: nothing)"),
        (FIRE, "(fire init:"),
        ("(include game.sh)", "(include gone.sh)"),
        (FIRE, "\0"),
    ],
)
def test_a_source_that_means_the_same_or_cannot_be_compiled_has_no_finding(sci0, game, old, new):
    edit(game, old, new)
    assert script_findings(sci0, game) == []


def test_a_source_that_matched_is_compiled_again_only_after_a_change(sci0, game, tmp_path, monkeypatch):
    monkeypatch.setattr(cache_files, "_folder", lambda: tmp_path)

    recompile(game, "Cottage.sc", DOOR, "'look&take'")
    compiled = []
    compile_source = Compiler.compile
    monkeypatch.setattr(Compiler, "compile", lambda *given: compiled.append(given[1].name) or compile_source(*given))

    def checked():
        compiled.clear()
        return check(sci0, game), set(compiled)

    findings, names = checked()
    assert names == {"Cottage.sc"}
    assert checked() == (findings, set())
    edit(game, "(define", "; changed\n(define", "src/game.sh")
    assert checked() == (findings, names)
    (tmp_path / "sources").write_bytes((tmp_path / "sources").read_bytes()[:-5])
    assert checked() == (findings, names)
    edit(game, "(script# 2)", "\n(script# 2)")
    assert script_findings(sci0, game)[0]["line"] == line_of(game, "'look&take'")


def test_annotations_have_paths_from_the_repository_and_leave_json_valid(sci0, game, tmp_path, monkeypatch):
    recompile(game, "Cottage.sc", PET, '(Print "100%\\n::error::x" #width 400)')
    moved = shutil.move(game, tmp_path / "checkout" / "my, game")
    (tmp_path / "checkout" / ".git").mkdir()
    assert "::warning" not in sci0("check", moved, 2).out
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    [annotation] = [line for line in sci0("check", moved, 2).out.splitlines() if line.startswith("::")]
    line = line_of(moved, "#width 400")
    assert annotation.startswith(
        f"::warning file=my%2C game/src/Cottage.sc,line={line},title=dialog-size (script.002%2C"
    )
    assert "100%25" in annotation
    outcome = sci0("check", moved, 2, "--json")
    assert json.loads(outcome.out) and outcome.err == f"{annotation}\n"


def crash_report(game, scene):
    with pytest.raises(Sci0Error) as raised:
        Engine(f"(StartGame) (EnterRoom 2) {scene}", game).run()
    return raised.value.report().splitlines()


def test_a_crash_gives_each_frame_its_line_and_its_arguments(game):
    recompile(game, "Cottage.sc", SEARCH, f"(procedure (Halve n text who)\n(return (/ 2 n)))\n{SEARCH}")
    recompile(game, "Cottage.sc", PET, '(Halve 0 "so" cat)')
    assert crash_report(game, '(Say "pet cat")')[1:4] == [
        f'  {COTTAGE}:{line_of(game, "(/ 2 n)")}: (Halve 0 "so" cat) in script 2 (Cottage)',
        "    (return (/ 2 n)))",
        f"  {COTTAGE}:{line_of(game, '(Halve 0')}: (cottage handleEvent: input) in script 2 (Cottage)",
    ]


@pytest.mark.parametrize(
    ("mistake", "missing"),
    [("(fire init: posn: 1 2 setMotion: 0)", None), ("(= gScore 1)\n(= gScore Far)", "script.050")],
    ids=["after another message", "while a class is loaded"],
)
def test_the_innermost_line_is_the_one_that_failed(game, mistake, missing):
    (game / "src" / "Far.sc").write_text("(script# 50) (use Actor) (class Far of Prop)")
    recompile(game, "Cottage.sc", "(use Sound)", "(use Sound) (use Far)")
    recompile(game, "Cottage.sc", PET, mistake)
    if missing:
        (game / missing).unlink()
    line = line_of(game, mistake.split("\n")[-1])
    assert crash_report(game, '(Say "pet cat")')[1].startswith(f"  {COTTAGE}:{line}: ")


def test_a_spec_is_spelt_as_its_author_wrote_it_everywhere(sci0, game):
    spec = "'examine&get'"
    recompile(game, "Cottage.sc", DOOR, spec)
    assert spec in crash_report(game, '(Say "pet cat")')[0]
    assert spec in sci0("check", game, 2).out
    assert f"lofsa    {spec}" in sci0("dump", game, 2, "--kind", "script").out.replace("lofss", "lofsa")
    compiled = Checker(Game(game)).survey.said_specs(2)
    assert spec in [wording_of(Game(game)).spell(2, found.data) for found in compiled]


def test_a_listing_quotes_the_source_and_a_diff_does_not(sci0, game, tmp_path):
    assert f"    ; {COTTAGE}:{line_of(game, FIRE)}: {FIRE}\n" in sci0("dump", game, 2, "--kind", "script").out
    recompile(game, "Cottage.sc", FIRE, FIRE)
    old = shutil.copytree(game, tmp_path / "old")
    recompile(game, "Cottage.sc", "(gEgo posn: 76", "; moved down\n(gEgo posn: 77")
    changed = [
        line for line in sci0("diff", old, game, "--kind", "script").out.splitlines() if "76" in line or "77" in line
    ]
    assert len(changed) == 2 and COTTAGE not in sci0("diff", old, game).out


def test_script_0s_variables_are_listed_as_globals(sci0, game):
    shutil.rmtree(game / "src")
    listing = sci0("dump", game, 0, "--kind", "script").out
    assert "global0" in listing and " local0" not in listing


@pytest.mark.parametrize(
    ("old", "new", "rule", "culprit"),
    [
        (PET, "(gEgo setMotion: 5)", "crash", "setMotion: 5"),
        (PET, "(fire view: 77)", "crash", "view: 77"),
        (ENTRY, "posn: 290 112", "in-a-wall", "posn: 290 112"),
        (SEARCH, "(procedure (SearchCoat &tmp tries)\n(if (== tries 1) (return))", "unset-temporary", "(== tries 1)"),
        (
            PET,
            "(self setScript: stuck))))) (instance stuck of Script (method (changeState to) (switch (= state to)\n"
            "(1 (HandsOn))\n(0 (HandsOff))))) (instance unused of Script (method (doit) (cond (0",
            "no-control",
            "(HandsOff)",
        ),
    ],
)
def test_the_explorer_points_at_the_authors_own_line(sci0, game, old, new, rule, culprit):
    recompile(game, "Cottage.sc", old, new)
    [found] = [finding for finding in explore(sci0, game, 2)[1] if finding["rule"] == rule]
    assert (found["file"], found["line"]) == (COTTAGE, line_of(game, culprit))
    assert 'class="here"' in Path("found/index.html").read_text()
    assert "Cottage.sc\nFN:" in Path("found/lcov.info").read_text()


def hits(tracefile, game):
    """This function returns how often each line of the cottage ran."""
    record = tracefile.read_text().split(f"SF:{game / COTTAGE}\n")[1].split("end_of_record")[0]
    return dict(map(int, line[3:].split(",")) for line in record.splitlines() if line.startswith("DA:"))


def test_coverage_is_written_as_lcov_and_shown_on_the_page(sci0, game):
    Path("a.scene").write_text('(StartGame) (EnterRoom 2) (Assert (Say "pet the cat"))')
    assert "are in sci0-coverage.info" in sci0("test", "a.scene", "--game", game, "--coverage").out
    sci0("test", "a.scene", "--game", game, "--report", "page", "--lcov", "named.info")
    ran = hits(Path("sci0-coverage.info"), game)
    assert ran == hits(Path("page/lcov.info"), game) == hits(Path("named.info"), game)
    missed = line_of(game, "(miaow play:)")
    assert (ran[line_of(game, FIRE)], ran[line_of(game, PET)], ran[missed]) == (1, 1, 0)
    assert line_of(game, "(use Main)") not in ran
    assert f'<span class="missed"><i>{missed}</i>' in Path("page/index.html").read_text()
    assert f'<span class="partly"><i>{line_of(game, DOOR)}</i>' in Path("page/index.html").read_text()


def test_the_default_lcov_file_replaces_nobodys_work_and_fails_no_run(sci0, game):
    Path("a.scene").write_text("(StartGame) (Assert TRUE)")
    Path("sci0-coverage.info").write_text("mine")
    outcome = sci0("test", "a.scene", "--game", game, "--coverage")
    assert (outcome.code, Path("sci0-coverage.info").read_text()) == (0, "mine")
    assert "--lcov names another file" in outcome.err


def test_a_script_from_another_compiler_differs_only_if_its_calls_do(sci0, tmp_path):
    """The compiler of 0.2.1 let `and` give its last operand, where SCI Companion's gives 1."""
    game = shutil.copytree(ROOT / "tests" / "stored" / "gull-point-0.2.1" / "game", tmp_path / "old")
    shutil.copy(DEMO / "src" / "game.sh", game / "src")
    as_built = (DEMO / "src" / "System.sc").read_text().replace("(if size (FirstNode", "(and size (FirstNode")
    (game / "src" / "System.sc").write_text(as_built)
    assert "unbuilt-source" not in sci0("check", game).out
    (game / "src" / "System.sc").write_text(as_built.replace("(NextNode node)", "(PrevNode node)"))
    assert "unbuilt-source" in sci0("check", game).out
