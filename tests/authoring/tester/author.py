"""An Author uses the room tester's commands as a person would, but without its window."""

from unittest.mock import Mock

import numpy as np

from sci0 import Game
from sci0.authoring.debugger.listings import CodeLine
from sci0.authoring.tester import mouse, state, view
from sci0.authoring.tester.answers import ScriptChoice
from sci0.authoring.tester.commands import TesterCommands, TesterWindow
from sci0.authoring.tester.mouse import WhichButton
from sci0.authoring.tester.pages import page_of
from sci0.authoring.tester.picture_room import PictureRoom
from sci0.authoring.tester.running_room import RunningRoom
from sci0.authoring.tester.start import Start
from sci0.formats.images import Frame
from sci0.formats.keys import key_code
from sci0.graphics.planes import CHROME, VISUAL
from tests.support import recompile

# These are places in room 1 of Gull Point.
CAN = (284, 164)
BY_THE_CAN = (262, 168)

VIEWS = ["Priority", "Control", "Priority over the room", "Control over the room", "Priority bands", "Reach", "Bases"]
VIEWS += ["Undither", "Light", "Command back"]

_ANSWER_TO_KNOCK = '(Print "Everyone who'
CRASH = "(gScore init:)"


def on_knock(game, code):
    """This function recompiles room 1 of Gull Point, so that "knock" runs some code before it is answered."""
    recompile(game, "Outside.sc", _ANSWER_TO_KNOCK, f"{code} {_ANSWER_TO_KNOCK}")


class Author:
    """Each method that does something returns the author, so that steps can be chained."""

    def __init__(self, game, number, tests=None, picture=False, **options):
        if picture:
            room = PictureRoom(Game(game), number, **options)
        else:
            room = RunningRoom(Game(game), Start(number, **options))
        self.tester = state.Tester(room, tests or game.parent / "tests")
        commands = TesterCommands(self.tester, Mock(TesterWindow))
        self.tester.menus = commands.menus
        self.commands = commands.by_label
        self.after_each_tick = lambda: None

    # Looking

    @property
    def timeline(self):
        return self.tester.running_room.timeline

    @property
    def running(self):
        return self.timeline.running

    @property
    def position(self):
        return self.tester.room.ego.x, self.tester.room.ego.y

    @property
    def message(self):
        return self.tester.message

    def screen(self):
        return self.tester.room.kernel.graph.screen[VISUAL].copy()

    def window_pixels(self):
        return self.tester.room.kernel.graph.screen[CHROME] > 0

    def game_digest(self):
        return hash((bytes(self.running.heap.bytes), self.screen().tobytes()))

    def shown(self):
        """This method returns all that the window would show of the room."""
        image = view.image(self.tester)
        return np.asarray(image.rgb() if isinstance(image, Frame) else image).tobytes(), view.marks(self.tester)

    def page(self, *labels):
        return page_of(self.use(*labels).tester)

    def rows(self, *labels):
        return {row.label: row.value for row in self.page(*labels).rows}

    def first_paragraph(self, *labels):
        return self.page(*labels).text[0].text

    def findings(self, resource):
        """This method returns the first line that the Check page has for a resource, such as "pic.001"."""
        labels = [row.label for row in self.page("Check").rows]
        return labels[labels.index(resource) + 1]

    def summary(self, *labels):
        return " ".join(paragraph.text for paragraph in self.page(*labels).summary)

    @property
    def marked_line(self):
        """This is the line that the source view marks, as in "Outside.sc:61"."""
        source = self.tester.inspector.source
        return str(CodeLine(source.listing, source.marked_row))

    def line_of(self, file, text):
        """This method finds the first line of one of the game's sources that has some text."""
        lines = (self.tester.room.game.path / "src" / file).read_text().splitlines()
        return f"{file}:{next(number for number, line in enumerate(lines, 1) if text in line)}"

    # Doing

    def click_row(self, label):
        """This method clicks the label of the first row that has this one, or else that begins with it."""
        rows = [row for row in self.page().rows if row.label.startswith(label)]
        row = min(rows, key=lambda row: row.label != label)
        self.tester.attempt(row.on_label_click or row.on_click)
        return self

    def break_at(self, file, text):
        """This method opens a source, clicks its first line that has some text, and lets the game go on."""
        self.use("Source").tester.inspector.show_answer(ScriptChoice())
        self.tester.attempt(next(row for row in self.page().rows if row.label.endswith(f" {file}")).on_click)
        row = int(self.line_of(file, text).partition(":")[2]) - 1
        assert self.tester.attempt(lambda: self.tester.toggle_breakpoint(row)), self.message
        return self.use("Source", "Continue")

    def save(self, file, old, new):
        """This method edits one of the game's sources and saves it, without compiling it."""
        path = self.tester.room.game.path / "src" / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
        return self.reload()

    def use(self, *labels):
        """This method runs the commands that have these labels."""
        for label in labels:
            self.tester.attempt(self.commands[label].run)
        return self

    def reload(self):
        self.tester.reload()
        return self

    def wait(self, ticks):
        for _ in range(ticks):
            self.tester.tick()
            if not self.tester.running_room or not self.running.mid_tick:
                self.after_each_tick()
        return self

    def press(self, key, ticks=20):
        self.tester.press(key_code(key))
        return self.wait(ticks)

    def say(self, sentence):
        for character in sentence:
            self.press(character, 3)
        return self.press("enter")

    def click(self, x, y, button=WhichButton.LEFT, modifiers=0):
        for down in (True, False):
            mouse.click(self.tester, button, down, (x, y), modifiers)
        return self.wait(20)

    def walk(self, x, y, ticks=150):
        return self.click(x, y).wait(ticks)

    def drag(self, start, end):
        mouse.click(self.tester, WhichButton.LEFT, True, start)
        mouse.point(self.tester, end)
        mouse.click(self.tester, WhichButton.LEFT, False, end)
        return self
