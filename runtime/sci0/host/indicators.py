"""These widgets of the tester only report: the status bar, the heap meter and the legend of a plane."""

import pygame

from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD, INK, Colour
from sci0.authoring.tester.elements import Button, Paragraph
from sci0.authoring.tester.game_pages import HEAP_BYTES
from sci0.authoring.tester.running_room import RunningRoom
from sci0.host.row_list import PADDING, draw_swatch
from sci0.host.style import BAR, CAPTION_SIZE, RAISED, render_text, scaled, shortened
from sci0.host.widgets import Attempt, Widget, is_left_press, place_image
from sci0.pmachine.usage import LITTLE_FREE

# These sizes are in pixels at a scale of 100%.
STATUS_BAR_HEIGHT = 22
METER_HEIGHT = 58
_METER_BAR_HEIGHT = 6
_METER_SPACING = 3  # between the bar and the text above and below it
_PEAK_LINE_WIDTH = 2
_POINTER_TEXT_WIDTH = 380  # a message that leaves less than this free would be covered by what is under the mouse
_LEGEND_COLUMN_WIDTH = 100
_LEGEND_ROW_HEIGHT = 20
_LEGEND_SPACING = 6  # above the swatches, and between a swatch and its name

_NEARLY_FULL = HEAP_BYTES // 5  # free bytes; with fewer, one large script or the restore dialog may not fit


class StatusBar(Widget):
    """The status bar has a message or a tip at the left, and what is under the mouse at the right."""

    background = BAR

    def __init__(self) -> None:
        super().__init__()
        self.message = Paragraph("")
        self.pointer_text = ""

    def has_room_for(self, text: str) -> bool:
        return "\n" not in text and shortened(text, self.rect.width - scaled(_POINTER_TEXT_WIDTH)) == text

    @property
    def appearance(self) -> object:
        return self.message, self.pointer_text

    def draw(self, screen: pygame.Surface) -> None:
        area = self.rect.inflate(-2 * scaled(PADDING), 0)
        right = place_image(screen, render_text(self.pointer_text), midright=area.midright).left
        text = shortened(self.message.text, right - area.left - scaled(PADDING))
        place_image(screen, render_text(text, self.message.colour), midleft=area.midleft)


def heap_colour(free: int) -> Colour:
    """The heap is green until it is 80% used, then amber, and red once a dialog may crash the game."""
    if free < LITTLE_FREE:
        return ALERT
    return ACCENT if free < _NEARLY_FULL else GOOD


def _share_used(free: int) -> float:
    return 1 - free / HEAP_BYTES


class HeapMeter(Widget):
    """The meter's bar fills as the heap does, and has a line at the peak. A click on it runs `button`."""

    def __init__(self, room: RunningRoom, button: Button, attempt: Attempt) -> None:
        super().__init__()
        self._room = room
        self._button = button
        self._attempt = attempt

    @property
    def pointed_button(self) -> Button | None:
        return self._button if self.rect.collidepoint(self.pointer) else None

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        if is_left_press(event) and self.pointed_button:
            self._attempt(self._button.run)

    @property
    def appearance(self) -> tuple[int, int]:
        free = self._room.free_heap
        return free, min(self._room.lowest_heap, free)

    def draw(self, screen: pygame.Surface) -> None:
        free, lowest = self.appearance
        bar = pygame.Rect(0, 0, self.rect.width - 2 * scaled(PADDING), scaled(_METER_BAR_HEIGHT))
        bar.center = self.rect.center
        used = pygame.Rect(bar.topleft, (bar.width * _share_used(free), bar.height))
        peak_left = bar.left + (bar.width - scaled(_PEAK_LINE_WIDTH)) * _share_used(lowest)
        pygame.draw.rect(screen, RAISED, bar, border_radius=bar.height)
        pygame.draw.rect(screen, heap_colour(free), used, border_radius=bar.height)
        around = bar.inflate(0, 2 * scaled(_METER_SPACING))
        screen.fill(INK, (peak_left, around.top, scaled(_PEAK_LINE_WIDTH), around.height))

        place_image(screen, render_text(f"Heap: {_share_used(free):.0%} used"), bottomleft=around.topleft)
        place_image(screen, render_text(f"{free:,} bytes free"), bottomright=around.topright)
        colour = FAINT if heap_colour(lowest) == GOOD else heap_colour(lowest)
        peak = render_text(f"Peak in this room: {_share_used(lowest):.0%} used", colour, CAPTION_SIZE)
        place_image(screen, peak, topleft=around.bottomleft)
        place_image(screen, render_text(f"{lowest:,} bytes free", colour, CAPTION_SIZE), topright=around.bottomright)


class PlaneLegend(Widget):
    """The legend has a swatch and a name for each of some EGA colours. Without any, it has no height."""

    def __init__(self) -> None:
        super().__init__()
        self._names: dict[int, str] = {}
        self._columns = 1

    def show(self, names: dict[int, str], width: int) -> None:
        self._names = names
        self._columns = max((width - scaled(PADDING)) // scaled(_LEGEND_COLUMN_WIDTH), 1)
        rows = -(-len(names) // self._columns)
        self.rect.size = width, rows * scaled(_LEGEND_ROW_HEIGHT) + scaled(_LEGEND_SPACING) if names else 0

    @property
    def appearance(self) -> object:
        return self._names

    def draw(self, screen: pygame.Surface) -> None:
        for index, (colour, name) in enumerate(self._names.items()):
            row, column = divmod(index, self._columns)
            left = self.rect.left + scaled(PADDING + column * _LEGEND_COLUMN_WIDTH)
            middle = self.rect.top + scaled(_LEGEND_SPACING + (row + 0.5) * _LEGEND_ROW_HEIGHT)
            swatch = draw_swatch(screen, left, middle, colour)
            label = render_text(name, INK, CAPTION_SIZE)
            place_image(screen, label, midleft=(swatch.right + scaled(_LEGEND_SPACING), middle))
