"""These helpers drive an app, in a real window under Xvfb or in one that nobody sees."""

import subprocess
from contextlib import contextmanager

import pygame

from sci0.graphics.planes import EGA
from tests.processes import WINDOW_PYTHON, user_folders_in
from tools.xvfb import until


class Window:
    """Positions in a command's window are those of a picture at scale 2, whose top left corner is at `origin`."""

    origin = (0, 0)

    def __init__(self, screen, child):
        self.screen = screen
        self.child = child
        self.id = until(lambda: screen.xdotool("search", "--onlyvisible", "--pid", child.pid))
        until(lambda: self.pixels().any())
        screen.xdotool("mousemove", 0, 0, "windowfocus", "--sync", self.id)

    def title(self):
        return self.screen.xdotool("getwindowname", self.id)

    def pixels(self):
        place = dict(line.split("=") for line in self.screen.xdotool("getwindowgeometry", "--shell", self.id).split())
        x, y, width, height = (int(place[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))
        return self.screen.pixels[y : y + height, x : x + width].copy()

    def shows(self, colour, x, y):
        return until(lambda: (self.pixels()[self.origin[1] + 2 * y, self.origin[0] + 2 * x] == EGA[colour]).all())

    def keys(self, *names):
        self.screen.xdotool("key", *names)

    def click(self, x, y, button=1):
        self.screen.xdotool("mousemove", "--window", self.id, self.origin[0] + 2 * x, self.origin[1] + 2 * y)
        self.screen.xdotool("click", button)

    def line(self):
        return self.child.stdout.readline().strip()


@contextmanager
def launched(screen, folder, *arguments, code=0):
    command = [*WINDOW_PYTHON, "-m", "sci0", *map(str, arguments), "--scale", "2"]
    environment = screen.environment | user_folders_in(folder)
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as child:
        try:
            window = Window(screen, child)
            yield window
            window.keys("ctrl+shift+q")
            assert child.wait(30) == code
        finally:
            child.kill()


@contextmanager
def unseen_display(size, monkeypatch):
    """This context gives the surface of a window that nobody sees."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    try:
        yield pygame.display.set_mode(size)
    finally:
        pygame.quit()


@contextmanager
def unseen(app, monkeypatch):
    """This context gives a function that lets ticks pass, with pygame's events and a frame for each."""

    def advance(ticks=1):
        for _ in range(ticks):
            for event in pygame.event.get():
                app.handle(event)
            app.tick()
            app.take_sound()
            app.draw(surface)

    with unseen_display(app.first_size((1600, 900)), monkeypatch) as surface:
        app.resize(surface.size)
        yield advance
