"""The tester says which line changed a variable, printed a message or loaded a script, and why a sentence failed."""

import shutil

import pytest

from sci0.authoring.debugger.variables import NamedProperty, NamedVariable
from sci0.authoring.tester import timeline
from sci0.authoring.tester.start import SaveCopy
from sci0.formats.container import build_patch
from tests.authoring.tester.author import BY_THE_CAN, Author, on_knock
from tests.support import ROOT, recompile

SCORE = NamedVariable(0, "gScore")


def ask(author, watched):
    author.tester.attempt(lambda: author.tester.inspector.ask_about_change(watched))
    return author.summary()


def egos(author, name):
    return NamedProperty(author.running.ego.address, author.running.ego.name, name)


def type_value(author, name, text):
    author.tester.attempt(next(row for row in author.page().rows if row.label == name).on_click)
    author.tester.attempt(lambda: author.tester.finish_edit(text))


def with_a_local(game, code):
    recompile(game, "Outside.sc", "(public outside 0)", "(public outside 0)\n(local knocks = 3 [buffer 40])")
    on_knock(game, f"\n{code}\n")


def test_a_change_of_long_ago_has_its_line_and_tick_and_asking_leaves_no_trace(game, monkeypatch):
    monkeypatch.setattr(timeline, "_CHECKPOINT_TICKS", 120)
    with_a_local(game, "(++ knocks)")
    author = Author(game, 1).wait(200).say("knock").press("enter").press("left").wait(1500)
    tick = author.running.transcript.sentences[-1].tick
    before = author.game_digest(), author.timeline.now, author.timeline.length
    summary = author.use("Variables").click_row("knocks").summary()
    assert f"It changed from 3 to 4 on tick {tick:,}" in summary
    assert f"By {author.line_of('Outside.sc', '(++ knocks)')}, in outside handleEvent: (++ knocks)" in summary
    assert (author.game_digest(), author.timeline.now, author.timeline.length) == before

    author.click_row("Rewind to there")
    assert (author.timeline.now, author.running.locals()["knocks"]) == (tick, 4)
    assert author.marked_line == author.line_of("Outside.sc", "(++ knocks)")
    author.use("Line back")
    assert author.running.locals()["knocks"] == 3
    author.use("Continue")
    while author.timeline.is_replaying:
        author.wait(1)
    assert (author.game_digest(), author.timeline.now, author.timeline.length) == before


def test_the_changes_before_the_last_lead_back_to_the_loading_of_the_script(game):
    with_a_local(game, "(= knocks 9)\n(= knocks 3)")
    author = Author(game, 1).say("knock").press("enter")
    assert "from 9 to 3" in ask(author, NamedVariable(1, "knocks"))
    assert author.line_of("Outside.sc", "(= knocks 9)") in author.click_row("The change before that").summary()
    summary = author.click_row("The change before that").summary()
    assert "It began as 3" in summary
    assert f"The script was loaded by {author.line_of('Game.sc', '(ScriptID')}" in summary
    assert "The change before that" not in author.rows()


def test_a_kernel_calls_write_says_so(author):
    author.press("left").wait(30)
    assert "By the kernel call Animate at Game.sc:" in ask(author, egos(author, "nsLeft"))


def test_a_property_that_is_set_after_a_method_of_the_same_send_has_the_senders_line(game):
    on_knock(game, "\n(gEgo setMotion: 0 z: 2)\n")
    author = Author(game, 1).say("knock")
    assert f"By {author.line_of('Outside.sc', 'z: 2')}, in outside" in ask(author, egos(author, "z"))


@pytest.mark.parametrize("ticks_before", [0, 50])
@pytest.mark.parametrize("ticks_after", [0, 1300])
def test_the_authors_own_change_says_so(author, ticks_before, ticks_after):
    type_value(author.wait(ticks_before).use("Variables"), "gScore", "42")
    assert "from 0 to 42" in ask(author.wait(ticks_after), SCORE)
    assert "You did that" in author.summary()


def test_a_value_from_the_command_line_is_not_blamed_on_a_script(game):
    assert "It came from --set" in ask(Author(game, 1, settings=(("gScore", 7),)).wait(30), SCORE)


def test_a_change_in_the_rooms_init_can_be_rewound_to_and_the_game_then_plays_on(author):
    at_the_start = author.game_digest()
    assert "before your play began" in ask(author.wait(100), egos(author, "x"))
    assert author.rows()["outside init:"] == author.line_of("Outside.sc", "posn: 196 160")
    author.click_row("Rewind to there").use("Source").click_row("outside init:")
    assert author.marked_line == author.line_of("Outside.sc", "posn: 196 160")
    author.tester.running_room.go_to(0)
    assert author.game_digest() == at_the_start


def test_the_list_of_variables_opens_on_what_has_changed(author):
    labels = list(author.walk(*BY_THE_CAN).say("take can").rows("Variables"))
    assert labels[0] == "Changed during your play"
    assert labels.index("gScore") < labels.index("Set earlier") < labels.index("gEgo") < labels.index("Never changed")


def test_a_local_can_be_changed_and_that_is_kept_in_a_test(game):
    with_a_local(game, '(Print (Format @buffer "%d knocks" knocks))')
    author = Author(game, 1).use("Variables")
    type_value(author, "knocks", "8")
    author.say("knock").use("Keep as test")
    assert "which passes" in author.message
    assert '"8 knocks"' in (author.tester.tests_folder / "room-001.scene").read_text()


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ('(Print "Who is there?")', "not from a text resource"),
        ('(Relay "Who is there?")', "not from a text resource"),
        ("(Relay (GetFarText 1 1 @buffer))", "It is number 1 of text.001."),
        ('(Print (Format @buffer 1 2 "there"))', "It is number 2 of text.001, as Format filled it in."),
        ("(RelayEntry 1 1)", "It is number 1 of text.001."),
    ],
)
def test_a_message_has_the_authors_line_and_its_text_resource(game, call, expected):
    (game / "text.001").write_bytes(build_patch(b"No.\0Who is there?\0Who is %s?\0", "text"))
    with_a_local(game, "(= knocks 0)")
    relays = "(procedure (Relay text) (Print text)) (procedure (RelayEntry a b) (Print (GetFarText a b @buffer)))"
    recompile(game, "Outside.sc", "(procedure (Unlock", f"{relays}\n(procedure (Unlock")
    recompile(game, "Outside.sc", "(= knocks 0)", call)
    author = Author(game, 1).say("knock").press("enter").press("enter").wait(700)
    summary = author.use("Said").click_row("Who is there?").summary()
    assert f"Printed by {author.line_of('Outside.sc', call)}, in outside handleEvent:" in summary
    assert expected in summary


def test_a_sentence_lists_the_specs_that_were_tried_in_order_with_their_lines(author):
    rows = author.say("look tree").press("enter").use("Said").click_row("> look tree").page().rows
    tried = rows[next(index for index, row in enumerate(rows) if row.label.endswith("tried, in order")) + 1 :]
    lines = {row.label: row.value for row in tried}
    assert list(lines).index("'look/lamp,light'") < list(lines).index("'knock[/door]'") < list(lines).index("'/tree>'")
    assert lines["'knock[/door]'"] == author.line_of("Outside.sc", "'knock[/door]'")
    assert lines["'/tree>'"] == author.line_of("Outside.sc", "'/tree>'")
    assert [row.remark for row in tried if row.remark][-2:] == ["matched", "claimed it"]
    assert (rows[1].label, rows[2].label) == ("Claimed by", tried[-1].label)


@pytest.mark.parametrize(
    ("sentence", "spec", "reason"),
    [
        ("knock tree", "'knock[/door]'", 'It fails on "tree", and wants door.'),
        ("light", "'light/lamp,light'", "The sentence lacks lamp or light."),
        ("push pot", "'look,search,open/pot'", 'It fails on "push", and wants look or search or open.'),
        ("look tree", "'look[<around][/!*]'", 'It does not allow "tree".'),
    ],
)
def test_a_near_miss_names_the_word_that_failed(author, sentence, spec, reason, monkeypatch):
    monkeypatch.setattr("sci0.authoring.tester.why_pages._MOST_MISSES", 20)
    labels = [row.label.strip() for row in author.say(sentence).use("Said").click_row(">").page().rows]
    assert labels[labels.index(spec) + 1] == reason


def test_a_script_on_the_heap_opens_into_its_parts_and_has_the_line_that_loaded_it(author):
    total = author.rows("Heap")["script 5 (Keeper)"]
    page = author.click_row("script 5").page()
    parts = {row.label: int(row.value.replace(",", "")) for row in page.rows if row.bar}
    assert {"code", "strings", "objects"} <= parts.keys()
    assert f"{sum(parts.values()):,}" == total
    assert f"loaded by {author.line_of('Outside.sc', '(ScriptID KEEPER_SCRIPT)')}" in author.summary()


def test_a_game_without_sources_is_answered_in_its_disassembly(game):
    shutil.rmtree(game / "src")
    author = Author(game, 1).say("knock")
    assert "Printed by script.001, offset" in author.use("Said").click_row("Everyone").summary()
    author.click_row("outside handleEvent:")
    source = author.tester.inspector.source
    assert source.listing.texts[source.marked_row].split()[0] == "calle"
    assert source.note == "The game has no source for this script."


def test_a_routine_whose_source_differs_is_shown_as_disassembly_and_the_others_as_source(game):
    source = game / "src" / "Outside.sc"
    source.write_text(source.read_text().replace("(< (gEgo x?) 150)", "(< (gEgo y?) 150)"))
    author = Author(game, 1).say("knock")
    heading = author.line_of("Outside.sc", "(method (handleEvent event")
    assert author.use("Said").click_row("Everyone").rows()["outside handleEvent:"] == f"{heading} (first line only)"
    author.click_row("outside handleEvent:")
    assert author.marked_line.startswith("script.001, offset")
    assert "does not compile to the game's code" in author.tester.inspector.source.note
    ask(author, egos(author, "x"))
    assert author.rows()["outside init:"] == author.line_of("Outside.sc", "posn: 196 160")


def test_a_value_that_came_with_a_saved_game_says_so():
    stored = ROOT / "tests" / "stored" / "gull-point-0.2.1"
    author = Author(stored / "game", None, save=SaveCopy.of(stored / "saves" / "gullpoin.001")).wait(30)
    assert "It came with a saved game." in author.use("Heap").click_row("script 2").summary()
    score = author.running.globals.name(author.running.conventions.score_global)
    assert "It began as 30" in ask(author, NamedVariable(0, score))


def test_a_change_that_a_scene_played_has_its_line(game, tmp_path):
    scene = tmp_path / "can.scene"
    scene.write_text('(StartGame) (EnterRoom 1) (WalkTo 262 168) (Say "take can") (Dismiss) (Wait 60)')
    author = Author(game, None, scene=scene).wait(30)
    assert f"By {author.line_of('Main.sc', '(+= gScore')}" in ask(author, SCORE)
    assert author.click_row("Rewind to there").marked_line == author.line_of("Main.sc", "(+= gScore")
    assert "Printed by Outside.sc" in author.use("Continue").wait(5).use("Said").click_row("You pick").summary()
