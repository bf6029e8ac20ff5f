"""This module draws the room in the tester's window with its marks, and gives the tester the mouse there."""

import pygame

from sci0.authoring.canvas import INK, PAPER
from sci0.authoring.tester import mouse, view
from sci0.authoring.tester.state import Tester
from sci0.formats.images import Frame
from sci0.graphics.planes import HEIGHT, PICTURE_TOP, WIDTH, Point
from sci0.host.keyboard import BUTTON_MODIFIERS, modifiers_of
from sci0.host.style import CAPTION_SIZE, render_text, scaled
from sci0.host.viewport import Viewport
from sci0.host.widgets import Widget

# These sizes are in pixels at a scale of 100%.
_LINE_WIDTH = 2  # of a mark
_SMALL_MARK = 8  # a mark no larger than this gets a thinner line, which hides less
_LABEL_PADDING = 3


class RoomView(Widget):
    """The room view shows the zoomed part of the game's screen, as large as fits in an area."""

    def __init__(self, tester: Tester, area: pygame.Rect, aspect: bool) -> None:
        self._viewport = Viewport.within(area, (WIDTH, HEIGHT), aspect)
        super().__init__(self._viewport.rect)
        self.held_buttons: set[int] = set()  # the mouse buttons that went down in the room
        self._tester = tester
        self._visible = view.visible_part(tester)
        self._held_modifiers = 0
        self._drawn_marks: object = None

    def _to_picture(self, position: Point) -> Point:
        x, y = self._viewport.to_picture(position)
        return self._visible.left + x, self._visible.top + y

    def _to_window(self, x: int, y: int) -> Point:
        return self._viewport.to_window(x - self._visible.left, y - self._visible.top)

    # The mouse

    def handle(self, event: pygame.Event) -> None:
        """A drag that began in the room stays with the room, even when the mouse leaves it."""
        super().handle(event)
        tester = self._tester
        modifiers = modifiers_of(pygame.key.get_mods())
        is_in_room = self.rect.collidepoint(self.pointer)
        if event.type == pygame.MOUSEMOTION:
            position = self._to_picture(event.pos) if is_in_room or self.held_buttons else None
            tester.attempt(lambda: mouse.point(tester, position, modifiers))
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP) and modifiers != self._held_modifiers:
            self._held_modifiers = modifiers  # a game reads Shift, Ctrl and Alt together with the mouse's position
            tester.attempt(lambda: mouse.point(tester, tester.pointer, modifiers))
        elif event.type == pygame.WINDOWLEAVE and not self.held_buttons:
            mouse.point(tester, None)
        elif event.type == pygame.MOUSEWHEEL and is_in_room:
            tester.attempt(lambda: tester.zoom_by(event.y))
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button in BUTTON_MODIFIERS and is_in_room:
            self.held_buttons.add(event.button)
            self._click(event, modifiers)
        elif event.type == pygame.MOUSEBUTTONUP and event.button in self.held_buttons:
            self.held_buttons.remove(event.button)
            self._click(event, modifiers)

    def _click(self, event: pygame.Event, modifiers: int) -> None:
        button = mouse.WhichButton(event.button)
        down = event.type == pygame.MOUSEBUTTONDOWN
        position = self._to_picture(event.pos)
        modifiers |= BUTTON_MODIFIERS[event.button]
        self._tester.attempt(lambda: mouse.click(self._tester, button, down, position, modifiers))

    # Drawing

    @property
    def appearance(self) -> object:
        return self._tester.room.version, self._tester.revision

    def update(self, screen: pygame.Surface, afresh: bool) -> list[pygame.Rect]:
        """This method draws only the pixels that have changed.

        A viewport remembers what it has drawn, but it knows nothing of the marks over that. So when those change, the
        view takes a new viewport.
        """
        appearance = self.appearance
        if not afresh and appearance == self._drawn_appearance:
            return []
        self._drawn_appearance = appearance
        if not self.held_buttons:  # a zoomed room would otherwise slide away under the mouse
            self._visible = view.visible_part(self._tester)
        visible = self._visible
        marks = view.marks(self._tester)
        if afresh or (marks, visible) != self._drawn_marks:
            self._viewport = Viewport((visible.width, visible.height), self.rect)
        self._drawn_marks = marks, visible

        image = view.image(self._tester)
        part = slice(visible.top + PICTURE_TOP, visible.bottom + PICTURE_TOP), slice(visible.left, visible.right)
        shown = Frame(image.pixels[part], image.palette) if isinstance(image, Frame) else image[part]
        changed = self._viewport.draw(screen, shown)
        for rect in changed:
            screen.set_clip(rect)
            for mark in marks:
                self._draw_mark(screen, mark)
        screen.set_clip(None)
        return changed

    def _draw_mark(self, screen: pygame.Surface, mark: view.Mark) -> None:
        """This method draws a mark's rectangle and its label. A black outline keeps the mark visible on any colour."""
        thin, thick = scaled(1), scaled(_LINE_WIDTH)
        left, top = self._to_window(mark.rect.left, mark.rect.top)
        right, bottom = self._to_window(mark.rect.right, mark.rect.bottom)
        rect = pygame.Rect(left, top, right - left, max(bottom - top, thick))
        pygame.draw.rect(screen, "black", rect.inflate(2 * thin, 2 * thin), width=thin)
        pygame.draw.rect(screen, mark.colour, rect, width=thick if min(rect.size) > scaled(_SMALL_MARK) else thin)
        if mark.label and rect.colliderect(self.rect):
            label = render_text(mark.label, INK, CAPTION_SIZE)
            place = label.get_rect(topleft=(rect.left + thick, rect.bottom + thin))
            background = place.inflate(2 * scaled(_LABEL_PADDING), 0).clamp(self.rect)
            screen.fill(PAPER, background)
            screen.blit(label, background.move(scaled(_LABEL_PADDING), 0))
