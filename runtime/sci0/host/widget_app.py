"""The room tester and the palette lab are apps made of widgets."""

from abc import abstractmethod

import pygame

from sci0.arrays import Pixels
from sci0.authoring.canvas import PAPER
from sci0.authoring.tester.elements import Button, Toolbar
from sci0.host.app import LONGEST_DOZE, App, Size, WindowOptions
from sci0.host.style import scaled, use_scale
from sci0.host.viewport import pixels_of
from sci0.host.watch import SaveEvent
from sci0.host.widgets import Attempt, ButtonBar, Widget

# These sizes are in pixels at a scale of 100%.
MARGIN = 6  # between the parts of a window
TOOLBAR_HEIGHT = 26


class WidgetApp(App):
    """This is the base class of the apps that have toolbars and other widgets. `attempt` runs the toolbars' buttons.

    Such an app draws nothing until something wakes it.
    """

    least_size = (960, 480)  # The layout needs so many pixels at 100%. A smaller window gets a smaller scale.

    def __init__(self, options: WindowOptions, changed: SaveEvent, attempt: Attempt) -> None:
        super().__init__(options, changed)
        self.widgets: list[Widget] = []  # a later one may lie over an earlier one
        self._attempt_button = attempt
        self._laid_out_for: object = None  # the window's size, the display's scale and the `aspect` option
        self._is_awake = False
        self._drawn_places: object = None  # where the widgets were when the whole window was last drawn

    @abstractmethod
    def lay_out(self, window: pygame.Rect) -> None:
        """This method makes or places the widgets for a window of a new size."""

    def refresh(self) -> None:
        """This method brings the widgets up to date before they are drawn."""

    def paint(self, screen: pygame.Surface) -> None:
        """This method draws all that is not a widget, whenever the whole window is drawn."""

    def scale_for(self, size: Size) -> None:
        """This method sets the scale for a window of this size. `first_size` calls it with the desktop's."""
        use_scale(self.options.display_scale, size, self.least_size)

    def resize(self, size: Size) -> None:
        if self._laid_out_for != (wanted := (size, self.options.display_scale, self.options.aspect)):
            self._laid_out_for = wanted
            self.scale_for(size)
            self.widgets = []
            self.lay_out(pygame.Rect((0, 0), size))
        self.wake()

    def add_toolbar(self, toolbar: Toolbar, left: int, top: int, width: int) -> None:
        """This method adds a row of buttons that show their keys, for an app without menus."""
        area = pygame.Rect(left, top, width, scaled(TOOLBAR_HEIGHT))
        self.widgets.append(ButtonBar(area, toolbar, self._attempt_button, shows_keys=True))

    @property
    def pointed_button(self) -> Button | None:
        return next(filter(None, (widget.pointed_button for widget in reversed(self.widgets))), None)

    @property
    def tip(self) -> str:
        """The tip is that of the button under the mouse, or else empty."""
        return button.hint if (button := self.pointed_button) else ""

    @property
    def idle_ticks(self) -> int:
        return 0 if self._is_awake else LONGEST_DOZE

    def wake(self, whole: bool = True) -> None:
        """This method has the next frame draw the whole window, or else only the widgets that have changed."""
        self._is_awake = True
        if whole:
            self._drawn_places = None

    def handle(self, event: pygame.Event) -> None:
        for widget in self.widgets:
            widget.handle(event)
        self.wake()

    def draw(self, screen: pygame.Surface) -> list[pygame.Rect]:
        if not self._is_awake:
            return []
        self.refresh()
        self._is_awake = False
        places = [(widget, widget.rect.copy()) for widget in self.widgets]
        changed = []
        if places != self._drawn_places:
            self._drawn_places = places
            changed.append(screen.fill(PAPER))
            self.paint(screen)
        for widget in self.widgets:
            changed += widget.update(screen, afresh=widget.rect.collidelist(changed) >= 0)
        return changed

    def screenshot(self) -> Pixels:
        """The window is brought up to date first, so that the menu which asked for the screenshot is not on it."""
        screen = pygame.display.get_surface()
        assert screen
        self.draw(screen)
        self.wake()
        return pixels_of(screen)
