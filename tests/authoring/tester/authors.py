"""Someone at the room tester, and at the compiler."""

import numpy as np

from sci0 import Game
from sci0.authoring.tester import pointing, state, view
from sci0.authoring.tester.controls import controls_of
from sci0.authoring.tester.pages import page_of
from sci0.authoring.tester.picture_room import PictureRoom
from sci0.authoring.tester.pointing import Mouse
from sci0.authoring.tester.running_room import RunningRoom
from sci0.authoring.tester.start import Start
from sci0.authoring.tester.walk import RoomWalk
from sci0.formats.container import build_patch
from sci0.formats.images import Frame
from sci0.formats.keys import key_code
from sci0.graphics.planes import CHROME
from tools.compiler import compile_folders


def recompile(game, script, old, new):
    source = game / "src" / f"{script}.sc"
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new))
    for key, data in compile_folders(game / "src").resources.items():
        (game / str(key)).write_bytes(build_patch(data, key.kind))


class Author:
    """What it does returns itself, so that steps can be chained."""

    def __init__(self, game, number, tests=None, picture=False, **options):
        room = (
            PictureRoom(RoomWalk(game, number, **options))
            if picture
            else RunningRoom(Game(game), Start(number, **options))
        )
        self.tester = state.Tester(room, tests or game.parent / "tests")
        self.controls = controls_of(self.tester).by_key()
        self.each_tick = lambda: None

    @property
    def session(self):
        return self.tester.running.session

    @property
    def live(self):
        return self.session.live

    @property
    def place(self):
        return self.tester.room.hero.x, self.tester.room.hero.y

    def screen(self):
        return self.tester.room.kernel.graph.screen[0].copy()

    def in_a_window(self):
        return self.tester.room.kernel.graph.screen[CHROME] > 0

    def state(self):
        return hash((bytes(self.live.machine.heap.bytes), self.screen().tobytes()))

    def looks(self):
        image = view.image(self.tester)
        return np.asarray(image.rgb() if isinstance(image, Frame) else image).tobytes(), view.marks(self.tester)

    def page(self):
        return page_of(self.tester)

    def rows(self, *tab):
        return {row.label: row.value for row in self.use(*tab).page().rows}

    def use(self, *keys):
        for key in keys:
            self.tester.attempt(self.controls[key].act)
        return self

    def wait(self, ticks):
        for _ in range(ticks):
            self.tester.tick()
            if not self.tester.running or not self.live.machine.mid_tick:
                self.each_tick()
        return self

    def press(self, key, ticks=20):
        self.tester.press(key_code(key))
        return self.wait(ticks)

    def say(self, sentence):
        for letter in sentence:
            self.press(letter, 3)
        return self.press("enter")

    def click(self, x, y, button=Mouse.LEFT, modifiers=0):
        for down in (True, False):
            pointing.click(self.tester, button, down, (x, y), modifiers)
        return self.wait(20)

    def walk(self, x, y, ticks=150):
        return self.click(x, y).wait(ticks)

    def drag(self, start, end):
        pointing.click(self.tester, Mouse.LEFT, True, start)
        pointing.point(self.tester, end)
        pointing.click(self.tester, Mouse.LEFT, False, end)
        return self
