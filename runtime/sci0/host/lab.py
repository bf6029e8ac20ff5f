"""The palette lab in the window."""

import sys
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from sci0.authoring.canvas import ALERT, FAINT, INK
from sci0.authoring.inspect.lab import SIZE, open_lab
from sci0.authoring.tester.buttons import Button
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.graphics.palette_rules import PALETTES, RULE_SETS
from sci0.host import strips
from sci0.host.app import Size, WindowOptions
from sci0.host.keyboard import Keystroke
from sci0.host.viewport import Viewport, size_for
from sci0.host.watch import take
from sci0.host.widget_app import MARGIN, WidgetApp
from sci0.host.widgets import TEXT, lettering

_BAR, _SENTENCES = strips.HEIGHT + 2 * MARGIN, 84
_HINT = "Point at a pixel or a swatch to have it explained. Click a picture to see its tables."
_RULES = {"sierra": "as Sierra's interpreter was recorded to", "documented": "as Brian Provinciano's note describes"}
_ALSO = {"pageup": "[", "pagedown": "]"}


class LabApp(WidgetApp):
    without_display = "--out FILE.png writes the sheet without one"

    def __init__(self, path: Path, number: int, seed: int, changed: threading.Event, options: WindowOptions) -> None:
        super().__init__(options, changed, self._attempt)
        self.game, self.number, self.seed = Game(path), number, seed
        self.lab = open_lab(self.game, number, seed)
        self.pointer = (-1, -1)
        self.problem = ""
        self._sheet = self.lab.sheet()
        self._controls = [
            Button("Previous picture", "[", "The one before this, by number.", partial(self._turn_page, -1)),
            Button("Next picture", "]", "The one after this, by number.", partial(self._turn_page, 1)),
            None,
            *(self._choice(f"{name.title()} rules", name[0], f"Draw {_RULES[name]}.", name) for name in RULE_SETS),
            None,
            *(self._choice(f"Palette {it}", str(it), "DrawPic's palette.", it) for it in range(PALETTES)),
            None,
            Button("Mark differences", "m", "Mark the pixels that differ.", self._mark, lambda: self.lab.marking),
        ]

    def _choice(self, label: str, key: str, tip: str, part: str | int) -> Button:
        def choose() -> None:
            rules, palette = self.lab.choice
            self.lab.choose((part, palette) if isinstance(part, str) else (rules, part))

        return Button(label, key, tip, choose, lambda: part in self.lab.choice)

    def _mark(self) -> None:
        self.lab.marking = not self.lab.marking

    def _turn_page(self, by: int) -> None:
        self.number = self.game.neighbour("pic", self.number, by)
        self._reload()

    def _reload(self) -> None:
        self.game = Game(self.game.path)
        lab = open_lab(self.game, self.number, self.seed)
        lab.marking = self.lab.marking
        lab.choose(self.lab.choice)
        self.lab, self.problem = lab, ""

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except Sci0Error as error:
            self.problem = str(error)
            print(error.report(), file=sys.stderr)
        self._sheet = self.lab.sheet()
        self.wake()

    @property
    def title(self) -> str:
        return f"sci0 palettes: pic.{self.number:03}{self.problem and ' - cannot be read; the last good sheet stays'}"

    def first_size(self, desktop: Size) -> Size:
        return size_for(SIZE, desktop, self.options, (0, _BAR + _SENTENCES))

    def lay_out(self, window: pygame.Rect) -> None:
        self.add_strip(self._controls, MARGIN, MARGIN, window.width - 2 * MARGIN)
        area = pygame.Rect(0, _BAR, window.width, max(window.height - _BAR - _SENTENCES, 1))
        self._viewport = Viewport.within(area, SIZE, self.options.aspect)

    def tick(self) -> None:
        if take(self.changed):
            self._attempt(self._reload)

    def press(self, key: Keystroke) -> None:
        self.closed |= key.key == "escape"
        for control in filter(None, self._controls):
            if control.key == _ALSO.get(key.key, key.chord.lower()):
                self._attempt(control.act)

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        if event.type == pygame.MOUSEMOTION:
            self.pointer = self._viewport.to_picture(event.pos)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            found = self.lab.pixel_at(*self._viewport.to_picture(event.pos))
            if found and self.lab.choice not in found[0].choices:
                self._attempt(partial(self.lab.choose, found[0].choices[0]))

    def paint(self, screen: pygame.Surface) -> None:
        self._viewport.draw(screen, self._sheet)
        if found := self.lab.pixel_at(*self.pointer):
            for each in self.lab.outcomes:
                x, y = each.rect.left + found[1] * each.scale, each.rect.top + found[2] * each.scale
                pygame.draw.circle(screen, "black", self._viewport.to_window(x, y), 8, 4)
                pygame.draw.circle(screen, "white", self._viewport.to_window(x, y), 7, 2)
        sentences = "\n".join(self.lab.explain(*self.pointer))
        text, colour = (sentences, INK) if sentences else (self.problem, ALERT) if self.problem else ("", FAINT)
        words = lettering(text or self.tip or _HINT, colour, TEXT + 1, max(screen.width - 2 * MARGIN, 1))
        screen.blit(words, (MARGIN, screen.height - _SENTENCES))
