"""These tests cover how menus are built and chosen from. tests/conformance compares their pixels."""

import pytest

from sci0 import Game
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.keys import KeyCode
from sci0.kernel.events import KEY_DOWN, MOUSE_DOWN, MOUSE_UP, Event
from sci0.kernel.memory import BlockUse
from sci0.kernel.menus.records import cut_items, key_label
from sci0.pmachine.calls import CALLS
from sci0.pmachine.machine import Machine
from sci0.pmachine.menus import HeapBar
from sci0.pmachine.records import HeapEvent
from tools.conformance.game import FOLDER

TEXT, KEY, STATE, VALUE = range(110, 114)


class KernelCaller:
    """This class makes kernel calls in an idle game, as a script would."""

    def __init__(self):
        self.machine = machine = Machine(Game(FOLDER / "game"))
        machine.tick()
        self.heap = machine.heap
        self.events = machine.kernel.events
        self.screen = machine.kernel.graph.screen
        self.event = machine.records.get(HeapEvent, self.heap.allocate_zeros(32, BlockUse.MENUS))

    def call(self, name, *arguments):
        frame = self.machine.frame
        call = CALLS[KERNEL_CALLS.index(name)]
        for index, value in enumerate([len(arguments), *arguments]):
            self.heap.set_word(frame + 2 * index, self.string(value) if isinstance(value, bytes) else value)
        return call.function(self.machine, *call.arguments(self.heap.bytes, frame))

    def string(self, text):
        address = self.heap.allocate(len(text) + 1, BlockUse.MENUS)
        self.heap.set_string(address, text)
        return address

    def select(self, event, *turns):
        """Each turn is what happens during one wait: a key, a new place for the pointer, or events."""
        self.event.write(event)
        self.event.claimed = 0
        turns = list(turns)
        waits = self.call("MenuSelect", self.event.address)
        try:
            while True:
                assert next(waits) == 1
                match turns.pop(0):
                    case int(key):
                        self.events.queue.append(Event(KEY_DOWN, key))
                    case (int(x), int(y)):
                        self.events.move_pointer(x, y)
                    case events:
                        self.events.queue.extend(events)
        except StopIteration as stop:
            assert turns == []
            return stop.value


@pytest.fixture
def script():
    script = KernelCaller()
    script.call("AddMenu", b" File ", b"Save`#5:--!:Quit`^q:Gone!`g")
    script.call("AddMenu", b" Talk ", b"Look`l:Count=42`@c")
    return script


@pytest.mark.parametrize(
    ("string", "left", "items"),
    [
        (b"", b"", []),
        (b"a::b:", b"a||b|", [(0, 1, 0, 0), (2, 1, 0, 0), (3, 1, 0, 0)]),
        (b"a!=70000x`q", b"a||70000x|q", [(0, 0, ord("Q"), 4464)]),
        (b"a`::b`=", b"a|:|b|=", [(0, 1, ord(":"), 0), (4, 1, ord("="), 0)]),
        (
            b"`#1:`#0:`^c:`@x",
            b"|#1||#0||^c||@x",
            [(0, 1, 0x3B00, 0), (4, 1, 0x4400, 0), (8, 1, 3, 0), (12, 1, 0x2D00, 0)],
        ),
        (b"a`\0b!", b"a||b|", [(0, 0, 0, 0)]),
    ],
)
def test_items_are_cut_out_of_the_scripts_own_string(string, left, items):
    memory = bytearray(string + b"\0\0")
    assert [(item.start, item.state, item.key, item.value) for item in cut_items(memoryview(memory))] == items
    assert memory[:-2].replace(b"\0", b"|") == left


def test_keys_are_labelled_with_the_system_fonts_signs():
    keys = (ord("+"), 3, 0x2D00, 0x4400, KeyCode.UP)
    assert list(map(key_label, keys)) == [b"+ ", b"\3C ", b"\2X ", b"F10 ", b""]


def test_set_menu_takes_pairs_and_passes_over_unknown_codes(script):
    script.call("SetMenu", 0x202, 99, 5, KEY, ord("Z"), TEXT, b"Sum")
    assert [script.call("GetMenu", 0x202, code) for code in (KEY, STATE, VALUE, 99)] == [ord("Z"), 1, 42, None]
    assert script.heap.string(script.call("GetMenu", 0x202, TEXT)) == b"Sum"


def test_an_eleventh_menu_is_ignored(script):
    for _ in range(9):
        script.call("AddMenu", b"M", b"item")
    assert len(HeapBar.of(script.heap).menus) == 10


@pytest.mark.parametrize(("key", "choice"), [(0x3F00, 0x101), (17, 0x103), (ord("l"), 0x201), (ord("g"), -1), (0, -1)])
def test_a_key_chooses_its_item_if_that_is_enabled(script, key, choice):
    assert (script.select(Event(KEY_DOWN, key)), script.event.claimed) == (choice, choice > 0)


@pytest.mark.parametrize(
    ("turns", "choice"),
    [
        ([KeyCode.ESCAPE], 0),
        ([KeyCode.UP, KeyCode.ENTER], 0),
        ([KeyCode.DOWN, KeyCode.ENTER], 0x103),
        ([KeyCode.DOWN, KeyCode.DOWN, KeyCode.ENTER], 0x104),  # disabled, but the last
        ([KeyCode.LEFT, [], KeyCode.ENTER], 0x201),
        ([[Event(KEY_DOWN, KeyCode.RIGHT), Event(KEY_DOWN, KeyCode.RIGHT)], KeyCode.ENTER], 0x201),
    ],
)
def test_the_arrows_choose_and_leave_the_screen_as_it_was(script, turns, choice):
    script.call("DrawStatus", b"Score")
    before = script.screen[0].copy()
    assert script.select(Event(KEY_DOWN, KeyCode.ESCAPE), *turns) == choice
    assert (script.screen[0] == before).all()
    assert script.machine.hunk.underbits == {}


@pytest.mark.parametrize(
    ("path", "choice"),
    [([], 0), ([(20, 12)], 0x101), ([(20, 20)], 0), ([(20, 12), (20, 3)], 0), ([(60, 9), (60, 21)], 0x202)],
)
def test_the_mouse_chooses_the_item_where_it_is_let_go(script, path, choice):
    script.events.move_pointer(20, 5)
    assert script.select(Event(MOUSE_DOWN, x=20, y=5), *path, [Event(MOUSE_UP)]) == choice
    assert not script.events.queue


def test_sound_is_paused_while_a_menu_is_open_unless_the_script_says_not_to(script):
    sound = script.machine.sound
    for arguments, paused in [((), True), ((0,), False)]:
        sound.pause(False)
        script.event.write(Event(KEY_DOWN, KeyCode.ESCAPE))
        script.event.claimed = 0
        waits = script.call("MenuSelect", script.event.address, *arguments)
        next(waits)
        assert sound.settings.paused == paused
        script.events.queue.append(Event(KEY_DOWN, KeyCode.ESCAPE))
        assert (list(waits), sound.settings.paused) == ([], False)


def test_without_a_menu_the_bar_is_never_drawn():
    script = KernelCaller()
    script.call("DrawMenuBar", 1)
    script.call("DrawStatus", b"Score")
    assert script.select(Event(KEY_DOWN, KeyCode.ESCAPE)) == 0
    assert not script.screen[0].any()
