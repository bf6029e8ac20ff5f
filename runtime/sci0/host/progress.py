"""This module shows a progress bar while sci0 waits for its compiler, which happens once on each computer."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import pygame

from sci0.authoring.canvas import ACCENT, FAINT, PANEL
from sci0.host.desktop import display_scale, open_display
from sci0.host.style import HEADING_SIZE, SUNKEN, render_text, scaled, use_scale
from sci0.jit import ShowProgress

_HEADING = "Preparing sci0 for this computer"
_EXPLANATION = "This takes a few seconds, and happens only once."

# These sizes are in pixels, on a display at 100%.
_SIZE = (420, 128)
_MARGIN = 22
_LINE_HEIGHT = 28
_BAR_HEIGHT = 10


@contextmanager
def showing_progress() -> Iterator[ShowProgress]:
    """This context shows the bar over the middle of the window, or in a small window of its own if none is open yet.

    Closing the window meanwhile ends the program.
    """
    if screen := pygame.display.get_surface():
        if not pygame.font.get_init():
            use_scale(display_scale(), screen.size, _SIZE)
        covered = screen.copy()
        yield partial(_draw, screen)
        screen.blit(covered)
        pygame.display.flip()
    elif open_display():
        use_scale(display_scale(), pygame.display.get_desktop_sizes()[0], _SIZE)
        pygame.display.set_caption("sci0")
        try:
            yield partial(_draw, pygame.display.set_mode([scaled(side) for side in _SIZE]))
        finally:
            pygame.display.quit()
    else:
        yield lambda share: None


def _draw(screen: pygame.Surface, share: float) -> None:
    if pygame.event.peek(pygame.QUIT):  # The other events stay in the queue, for the app.
        raise SystemExit(0)
    box = pygame.Rect(0, 0, *map(scaled, _SIZE)).move_to(center=screen.get_rect().center)
    inside = box.inflate(-2 * scaled(_MARGIN), -2 * scaled(_MARGIN))
    bar = inside.move_to(height=scaled(_BAR_HEIGHT), bottom=inside.bottom)
    screen.fill(PANEL, box)
    screen.blit(render_text(_HEADING, size=HEADING_SIZE), inside)
    screen.blit(render_text(_EXPLANATION, FAINT), inside.move(0, scaled(_LINE_HEIGHT)))
    screen.fill(SUNKEN, bar)
    screen.fill(ACCENT, bar.move_to(width=max(round(share * bar.width), bar.height)))
    pygame.display.update(box)
