"""This module shows the palette lab in the window, with a row of buttons above it and an explanation below."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from sci0.authoring.canvas import ALERT, FAINT, INK, Colour
from sci0.authoring.inspect.lab import RULE_SET_NAMES, SIZE, open_lab
from sci0.authoring.inspect.lab_sheet import sheet_of
from sci0.authoring.tester.elements import Button
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.graphics.palette_rules import PALETTES, RULE_SETS
from sci0.host.app import Size, WindowOptions
from sci0.host.keyboard import Keystroke
from sci0.host.style import LABEL_SIZE, render_text, scaled
from sci0.host.viewport import SHARE_OF_HEIGHT, SHARE_OF_WIDTH, Viewport, shown_height, surface_of
from sci0.host.watch import SaveEvent
from sci0.host.widget_app import MARGIN, TOOLBAR_HEIGHT, WidgetApp

# These heights are in pixels at a scale of 100%.
_BUTTONS_HEIGHT = TOOLBAR_HEIGHT + MARGIN
_EXPLANATION_HEIGHT = 60  # This holds three lines.
_NEARLY_WHOLE = 0.15  # A zoom that is at most this far above a whole number is rounded down, for sharper pictures.

_HINT = "Point at a pixel or a swatch to have it explained. Click a picture to see its tables."
_RULE_SET_BUTTONS = {  # Each has a key and a tip.
    "sierra": ("s", "Draw as Sierra's interpreter does. These are the rules that --rules calls sierra."),
    "documented": (
        "d",
        "Draw as Brian Provinciano's note on palettes says. These are the rules that --rules calls documented.",
    ),
}
_KEY_SYNONYMS = {"[": "pageup", "]": "pagedown"}


class LabApp(WidgetApp):
    """This app shows the palette lab, and draws it again whenever the game is saved.

    While the picture cannot be read, the last good sheet stays on view.
    """

    without_display = "--out FILE.png writes the sheet without one"
    least_size = (SIZE[0], _BUTTONS_HEIGHT + SIZE[1] + _EXPLANATION_HEIGHT)

    def __init__(self, path: Path, number: int, seed: int, changed: SaveEvent, options: WindowOptions) -> None:
        super().__init__(options, changed, self._attempt)
        self.game = Game(path)
        self.number = number
        self.seed = seed
        self.lab = open_lab(self.game, number, seed)
        self.pointer = (-1, -1)  # This is a place on the sheet.
        self.problem = ""  # This says why the picture could not be read.
        self._sheet: pygame.Surface | None = None  # This is painted again once it is out of date.
        self._buttons = [
            Button("Previous picture", "pageup", "Show the picture before this one.", partial(self._turn_page, -1)),
            Button("Next picture", "pagedown", "Show the picture after this one.", partial(self._turn_page, 1)),
            None,
            *map(self._rules_button, RULE_SETS),
            None,
            *map(self._palette_button, range(PALETTES)),
            None,
            Button(
                "Mark differences", "m", "Mark the pixels that differ.", self._toggle_marking, lambda: self.lab.marking
            ),
        ]

    def _rules_button(self, rules: str) -> Button:
        return Button(
            RULE_SET_NAMES[rules],
            *_RULE_SET_BUTTONS[rules],
            lambda: self.lab.choose(self.lab.choice._replace(rules=rules)),
            lambda: self.lab.choice.rules == rules,
        )

    def _palette_button(self, palette: int) -> Button:
        return Button(
            f"Palette {palette}",
            str(palette),
            f"Draw as DrawPic does with palette {palette}.",
            lambda: self.lab.choose(self.lab.choice._replace(palette=palette)),
            lambda: self.lab.choice.palette == palette,
        )

    def _toggle_marking(self) -> None:
        self.lab.marking = not self.lab.marking

    def _turn_page(self, step: int) -> None:
        self.number = self.game.neighbour("pic", self.number, step)
        self._reload()

    def _reload(self) -> None:
        self.game = Game(self.game.path)
        lab = open_lab(self.game, self.number, self.seed)
        lab.marking = self.lab.marking
        lab.choose(self.lab.choice)
        self.lab = lab
        self.problem = ""

    def _attempt(self, action: Callable[[], object]) -> None:
        """This method runs what a button or a save asks for, and shows the result or the error."""
        try:
            action()
        except Sci0Error as error:
            self.problem = str(error)
            if self.changed:
                self.changed.report(error)
        self._sheet = None
        self.wake()

    @property
    def title(self) -> str:
        title = f"sci0 palettes: pic.{self.number:03}"
        return f"{title} - cannot be read; the last good sheet stays" if self.problem else title

    def first_size(self, desktop: Size) -> Size:
        usable = (round(SHARE_OF_WIDTH * desktop[0]), round(SHARE_OF_HEIGHT * desktop[1]))
        self.scale_for(usable)
        bars = scaled(_BUTTONS_HEIGHT) + scaled(_EXPLANATION_HEIGHT)
        width, height = self._sheet_size(self.options.scale or self._zoom_for((usable[0], usable[1] - bars)))
        return width, height + bars

    def _sheet_size(self, zoom: float) -> Size:
        return max(round(SIZE[0] * zoom), 1), max(round(shown_height(SIZE, self.options.aspect) * zoom), 1)

    def _zoom_for(self, space: Size) -> float:
        """This method returns the zoom at which the sheet fills a space."""
        width, height = self._sheet_size(1)
        zoom = min(space[0] / width, space[1] / height)
        return int(zoom) if zoom >= 1 and zoom % 1 <= _NEARLY_WHOLE else zoom

    def lay_out(self, window: pygame.Rect) -> None:
        margin = scaled(MARGIN)
        top = scaled(_BUTTONS_HEIGHT)
        self.add_toolbar(self._buttons, margin, margin, window.width - 2 * margin)
        zoom = self._zoom_for((window.width, window.height - top - scaled(_EXPLANATION_HEIGHT)))
        rect = pygame.Rect((0, 0), self._sheet_size(zoom)).move_to(midtop=(window.centerx, top))
        self._viewport = Viewport(SIZE, rect)
        self._sheet = None

    def tick(self) -> None:
        if self.changed and self.changed.take():
            self._attempt(self._reload)

    def press(self, key: Keystroke) -> None:
        if key.key == "escape":
            self.closed = True
        name = _KEY_SYNONYMS.get(key.key, key.chord.lower())
        for button in self._buttons:
            if button and button.key == name:
                self._attempt(button.act)

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        if event.type == pygame.MOUSEMOTION:
            self.pointer = self._viewport.to_picture(event.pos)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._click(*self._viewport.to_picture(event.pos))

    def _click(self, x: int, y: int) -> None:
        if found := self.lab.pixel_at(x, y):
            picture, _, _ = found
            if self.lab.choice not in picture.choices:
                self._attempt(partial(self.lab.choose, picture.choices[0]))

    def paint(self, screen: pygame.Surface) -> None:
        rect = self._viewport.rect
        if self._sheet is None:
            self._sheet = pygame.transform.smoothscale(surface_of(sheet_of(self.lab, rect.width / SIZE[0])), rect.size)
        screen.blit(self._sheet, rect)
        if found := self.lab.pixel_at(*self.pointer):
            _, x, y = found
            self._ring_in_each_picture(screen, x, y)
        text, colour = self._explanation()
        margin = scaled(MARGIN)
        rendered = render_text(text, colour, LABEL_SIZE, max(screen.width - rect.left - 2 * margin, 1))
        screen.blit(rendered, (rect.left + margin, rect.bottom))

    def _ring_in_each_picture(self, screen: pygame.Surface, x: int, y: int) -> None:
        for picture in self.lab.pictures:
            top, left, _, _ = picture.rect
            centre = self._viewport.to_window(left + x * picture.scale, top + y * picture.scale)
            pygame.draw.circle(screen, "black", centre, radius=scaled(8), width=scaled(4))
            pygame.draw.circle(screen, "white", centre, radius=scaled(7), width=scaled(2))

    def _explanation(self) -> tuple[str, Colour]:
        if sentences := self.lab.explain(*self.pointer):
            return "\n".join(sentences), INK
        if self.problem:
            return self.problem, ALERT
        return self.tip or _HINT, FAINT
