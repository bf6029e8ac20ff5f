"""The room in the tester's window, with the marks over it, and the small displays beside it."""

import pygame

from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD, INK, PAPER
from sci0.authoring.tester import view
from sci0.authoring.tester.game_pages import HEAP_BYTES
from sci0.authoring.tester.session import Session
from sci0.authoring.tester.state import Tester
from sci0.formats.images import Frame
from sci0.graphics.planes import EGA, HEIGHT, PICTURE_TOP, WIDTH, Point
from sci0.host.viewport import Viewport
from sci0.host.widgets import RAISED, SMALL, TEXT, WELL, lettering
from sci0.pmachine.usage import LITTLE_FREE

METER_HEIGHT, LEGEND_HEIGHT = 34, 76
_LEGEND_COLUMNS = 4


class RoomView:
    def __init__(self, tester: Tester, area: pygame.Rect, aspect: bool) -> None:
        self.tester, self._viewport = tester, Viewport.within(area, (WIDTH, HEIGHT), aspect)
        self.rect, self._seen = self._viewport.rect, view.seen_part(tester)
        self._marks: list[view.Mark] = []

    def to_picture(self, position: Point) -> Point:
        x, y = self._viewport.to_picture(position)
        return self._seen.left + x, self._seen.top + y

    def to_window(self, x: int, y: int) -> Point:
        return self._viewport.to_window(x - self._seen.left, y - self._seen.top)

    def draw(self, screen: pygame.Surface, afresh: bool) -> list[pygame.Rect]:
        """Returns the parts that changed. Marks lie over the picture, so with any it is all drawn again."""
        if not pygame.mouse.get_pressed()[0]:  # or the room would slide away under a drag
            self._seen = view.seen_part(self.tester)
        seen, image = self._seen, view.image(self.tester)
        marked, self._marks = self._marks, view.marks(self.tester)
        if afresh or marked or self._marks or self._viewport.size != (seen.width, seen.height):
            self._viewport = Viewport((seen.width, seen.height), self.rect)
        part = (slice(seen.top + PICTURE_TOP, seen.bottom + PICTURE_TOP), slice(seen.left, seen.right))
        shown = Frame(image.pixels[part], image.palette) if isinstance(image, Frame) else image[part]
        screen.set_clip(self.rect)
        changed = self._viewport.draw(screen, shown)
        for mark in self._marks:
            self._draw_mark(screen, mark)
        screen.set_clip(None)
        return changed

    def _draw_mark(self, screen: pygame.Surface, mark: view.Mark) -> None:
        left, top = self.to_window(mark.rect.left, mark.rect.top)
        right, bottom = self.to_window(mark.rect.right, mark.rect.bottom)
        rect = pygame.Rect(left, top, right - left, max(bottom - top, 2))
        pygame.draw.rect(screen, "black", rect.inflate(2, 2), 1)
        pygame.draw.rect(screen, mark.colour, rect, 2 if min(rect.size) > 8 else 1)
        if mark.label and rect.colliderect(self.rect):
            label = lettering(mark.label, INK, SMALL + 1)
            place = label.get_rect(topleft=(rect.left + 2, rect.bottom + 1)).inflate(6, 0).clamp(self.rect)
            screen.fill(PAPER, place)
            screen.blit(label, place.move(3, 0))


def draw_legend(screen: pygame.Surface, area: pygame.Rect, legend: list[tuple[str, bool]]) -> None:
    """The names of colours that the room lacks are dim."""
    width, height = area.width // _LEGEND_COLUMNS, area.height // _LEGEND_COLUMNS
    for colour, (name, present) in enumerate(legend):
        column, row = divmod(colour, _LEGEND_COLUMNS)
        box = pygame.Rect(area.left + column * width, area.top + row * height + 2, 14, 14)
        screen.fill(EGA[colour].tolist(), box)
        pygame.draw.rect(screen, FAINT if present else RAISED, box, 1)
        label = lettering(name, INK if present else (100, 105, 120), SMALL + 1)
        screen.blit(label, label.get_rect(midleft=(box.right + 5, box.centery)))


def draw_heap_meter(screen: pygame.Surface, area: pygame.Rect, session: Session) -> None:
    """The bar is what is used, and the line the most that has been."""
    free, lowest = session.free_heap, session.lowest_heap
    colour = ALERT if lowest < LITTLE_FREE else GOOD
    screen.blit(lettering(f"Heap: {free:,} bytes free", INK, TEXT - 1), area)
    low = lettering(f"lowest {lowest:,}", ALERT if colour == ALERT else ACCENT, TEXT - 1)
    screen.blit(low, low.get_rect(topright=area.topright))
    bar = screen.fill(WELL, (area.left, area.top + 21, area.width, 10))
    screen.fill(colour, (bar.topleft, (bar.width * (HEAP_BYTES - free) // HEAP_BYTES, bar.height)))
    screen.fill(
        ACCENT, (bar.left + (bar.width - 2) * (HEAP_BYTES - lowest) // HEAP_BYTES, bar.top - 2, 2, bar.height + 4)
    )
