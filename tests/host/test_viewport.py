"""A viewport that paints only what has changed shows the same as pygame would, if it scaled the whole picture."""

import numpy as np
import pygame
import pytest

from sci0.formats.images import Frame
from sci0.graphics.planes import EGA
from sci0.host.viewport import Viewport, pixels_of
from tests.host.windows import unseen_display

PLACES = {
    "unscaled": (0, 0, 320, 200),
    "three times the size": (20, 50, 960, 600),
    "stretched to 4:3": (7, 9, 640, 480),
    "partly outside the window": (500, -30, 640, 400),
}


@pytest.fixture
def display(monkeypatch):
    with unseen_display((1000, 700), monkeypatch) as surface:
        yield surface


def scaled_whole(picture, rect, screen):
    rgb = picture.rgb() if isinstance(picture, Frame) else picture
    wanted = pygame.Surface(screen.size, depth=screen.get_bitsize())
    wanted.blit(pygame.transform.scale(pygame.image.frombuffer(rgb.tobytes(), (320, 200), "RGB"), rect.size), rect)
    return pixels_of(wanted)


@pytest.mark.parametrize("depth", [32, 24])
@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_each_picture_is_shown_whole_and_every_changed_pixel_is_reported(display, place, depth):
    random = np.random.default_rng(0)
    screen = pygame.Surface(display.size, depth=depth)
    viewport = Viewport((320, 200), pygame.Rect(place))
    frame = Frame(np.zeros((200, 320), np.uint8), EGA[::-1])
    for turn in range(16):
        pixels = frame.pixels.copy()
        pixels[random.choice([0, 57, 58, 199], 3), random.choice([0, 1, 160, 319], 3)] = random.integers(0, 16, 3)
        frame = Frame(pixels, EGA if turn == 5 else frame.palette.copy())
        picture = 255 - frame.rgb() if turn == 10 else frame
        updated = pixels_of(screen).copy()
        for rect in viewport.draw(screen, picture):
            updated[rect.top : rect.bottom, rect.left : rect.right] = pixels_of(screen.subsurface(rect))
        assert np.array_equal(updated, scaled_whole(picture, viewport.rect, screen))


def test_a_frame_that_has_shrunk_is_drawn_only_when_it_changes(display):
    viewport = Viewport((320, 200), pygame.Rect(0, 0, 160, 100))
    frame = Frame(np.zeros((200, 320), np.uint8), EGA)
    assert [viewport.draw(display, frame) for _ in range(2)] == [[viewport.rect], []]
    frame.pixels[10, 100] = 4
    assert viewport.draw(display, frame) == [viewport.rect]


def test_only_the_changed_part_is_reported(display):
    viewport = Viewport((320, 200), pygame.Rect(20, 50, 960, 600))
    frame = Frame(np.zeros((200, 320), np.uint8), EGA)
    assert viewport.draw(display, frame) == [viewport.rect]
    assert viewport.draw(display, frame) == []
    frame.pixels[10:12, 100] = 4
    assert viewport.draw(display, frame) == [(320, 80, 3, 6)]
