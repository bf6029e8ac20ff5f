"""The room tester and the palette lab are apps made of widgets, with toolbars whose buttons show their keys."""

from abc import abstractmethod
from collections.abc import Callable

import pygame
import pygame_gui
from pygame_gui.elements import UIButton, UIHorizontalSlider

from sci0.arrays import Pixels
from sci0.authoring.canvas import ACCENT, FAINT, PAPER
from sci0.authoring.tester.elements import GAP, Button, Slider, Toolbar
from sci0.host.app import LONGEST_DOZE, App, Size, WindowOptions
from sci0.host.style import CAPTION_SIZE, LABEL_SIZE, font, render_text, scaled, use_scale
from sci0.host.viewport import pixels_of
from sci0.host.watch import SaveEvent
from sci0.host.widgets import new_manager
from sci0.host.window import TICK

# These sizes are in pixels at a scale of 100%.
MARGIN = 6  # between the parts of a window
TOOLBAR_HEIGHT = 38
BUTTON_SPACING = 3
_GAP_WIDTH = 12  # between two groups of buttons
_BUTTON_PADDING = 18  # the two sides of a label together
_PREFERRED_BUTTON_WIDTH = 44  # even for a label as short as "+1"
_LEAST_BUTTON_WIDTH = 20  # in a window that is too narrow
_PREFERRED_SLIDER_WIDTH = 130
_SLIDER_HEIGHT = 16  # its caption takes the rest of the toolbar's height
_INSET = 2  # between the edge of a button or slider and what is drawn in it

_KEY_NAMES = {"pageup": "PgUp", "pagedown": "PgDn"}  # as they are printed on the keys
_SLIDER_STEPS = 10_000  # the library's slider has a fixed range, to which values are scaled
_FRAMES_TO_SETTLE = 12  # the library answers an event over the next frames, and glides when it scrolls

# An app passes a function of this type, which runs a control and reports its failure.
Attempt = Callable[[Callable[[], object]], object]


class ToolbarWidgets:
    """These are the widgets of one toolbar. The library draws blank buttons, and this class draws their text."""

    def __init__(
        self,
        manager: pygame_gui.UIManager,
        area: pygame.Rect,
        toolbar: Toolbar,
        key_prefix: str,
        attempt: Attempt,
        style: str | None,
    ) -> None:
        self._key_prefix = key_prefix
        self._attempt = attempt
        self.is_shown = True
        self._buttons: dict[UIButton, Button] = {}
        self._sliders: dict[UIHorizontalSlider, Slider] = {}
        left = float(area.left)
        for control, width in zip(toolbar, self._widths(toolbar, area.width), strict=True):
            whole_width = max(round(left + width) - round(left), _LEAST_BUTTON_WIDTH)
            rect = pygame.Rect(round(left), area.top, whole_width, area.height)
            left += width + BUTTON_SPACING
            if isinstance(control, Button):
                self._buttons[UIButton(rect, "", manager, object_id=style)] = control
            elif isinstance(control, Slider):
                inner = rect.inflate(-2 * _INSET, -2 * _INSET)
                track = pygame.Rect(inner.left, inner.bottom - _SLIDER_HEIGHT, inner.width, _SLIDER_HEIGHT)
                self._sliders[UIHorizontalSlider(track, 0, (0, _SLIDER_STEPS), manager)] = control

    def _widths(self, toolbar: Toolbar, total: int) -> list[float]:
        """This method divides a toolbar's `total` width among its controls.

        Spare width goes to the slider. Without a slider, or when width is short, all the controls share alike.
        """
        widths: list[float] = [self._preferred_width(control) for control in toolbar]
        spare = total - sum(widths) - BUTTON_SPACING * (len(toolbar) - 1)
        stretching = [index for index, control in enumerate(toolbar) if isinstance(control, Slider)]
        if not stretching or spare < 0:
            stretching = [index for index, control in enumerate(toolbar) if control is not GAP]
        for index in stretching:
            widths[index] += spare / len(stretching)
        return widths

    def _preferred_width(self, control: Button | Slider | None) -> int:
        if control is None:
            return _GAP_WIDTH
        if isinstance(control, Slider):
            return _PREFERRED_SLIDER_WIDTH
        label_width, _ = font(LABEL_SIZE).size(control.caption)
        key_width, _ = font(CAPTION_SIZE).size(self._key_name(control))
        return max(max(label_width, key_width) + _BUTTON_PADDING, _PREFERRED_BUTTON_WIDTH)

    def _key_name(self, button: Button) -> str:
        return self._key_prefix + _KEY_NAMES.get(button.key, button.key.capitalize())

    @property
    def tip(self) -> str:
        """The tip is that of the button under the mouse, or else empty."""
        return next((button.tip for widget, button in self._buttons.items() if widget.hovered), "")

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame_gui.UI_BUTTON_PRESSED and event.ui_element in self._buttons:
            self._attempt(self._buttons[event.ui_element].act)
        for widget, slider in self._sliders.items():
            if event.type == pygame_gui.UI_HORIZONTAL_SLIDER_MOVED and event.ui_element is widget:
                self._slide(slider, event.value / _SLIDER_STEPS)
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                # The library would only nudge the knob towards a click on the track. We jump there.
                track, knob = widget.rect, widget.sliding_button
                if track.collidepoint(event.pos) and not (knob and knob.rect.collidepoint(event.pos)):
                    self._slide(slider, (event.pos[0] - track.left) / track.width)

    def _slide(self, slider: Slider, share: float) -> None:
        self._attempt(lambda: slider.slide_to(round(share * slider.position().highest)))

    def show(self, is_shown: bool) -> None:
        if is_shown != self.is_shown:
            self.is_shown = is_shown
            for widget in (*self._buttons, *self._sliders):
                if is_shown:
                    widget.show()
                else:
                    widget.hide()

    def update(self) -> None:
        """This method makes the widgets show the present state of their controls."""
        for widget, button in self._buttons.items():
            if button.is_on() and not widget.is_selected:
                widget.select()
            elif widget.is_selected and not button.is_on():
                widget.unselect()
        for slider_widget, slider in self._sliders.items():
            value, highest, _ = slider.position()
            if not slider_widget.grabbed_slider:
                slider_widget.set_current_value(value * _SLIDER_STEPS // highest if highest else _SLIDER_STEPS)

    def draw(self, screen: pygame.Surface) -> None:
        if not self.is_shown:
            return
        for widget, button in self._buttons.items():
            rect = widget.rect
            label = render_text(button.caption)
            key = render_text(self._key_name(button), ACCENT if widget.is_selected else FAINT, CAPTION_SIZE)
            screen.blit(label, label.get_rect(midtop=(rect.centerx, rect.top + _INSET)))
            screen.blit(key, key.get_rect(midbottom=(rect.centerx, rect.bottom - _INSET)))
        for slider_widget, slider in self._sliders.items():
            rect = slider_widget.rect
            caption = render_text(slider.position().caption, FAINT, CAPTION_SIZE)
            screen.blit(caption, caption.get_rect(midbottom=(rect.centerx, rect.top - _INSET)))


class WidgetApp(App):
    """This is the base class of the apps that have toolbars and other widgets.

    Drawing widgets is slow, so this app draws them only for a few frames after something has woken it. `attempt` runs
    the toolbars' controls, and `key_prefix` is shown before each of their keys, as in "Alt+".
    """

    least_size = (960, 540)  # The layout needs so many pixels at 100%. A smaller window gets a smaller scale.

    def __init__(self, options: WindowOptions, changed: SaveEvent, attempt: Attempt, key_prefix: str = "") -> None:
        super().__init__(options, changed)
        self.key_prefix = key_prefix
        self._attempt_control = attempt
        self._toolbars: list[ToolbarWidgets] = []
        self._laid_out_for: object = None  # the window's size, the display's scale and the `aspect` option
        self._frames_to_draw = 0

    @abstractmethod
    def lay_out(self, window: pygame.Rect) -> None:
        """This method makes the widgets for a window of a new size, in `self.manager`."""

    def refresh(self) -> None:
        """This method brings the widgets up to date before they are drawn."""

    @abstractmethod
    def paint(self, screen: pygame.Surface) -> None:
        """This method draws all that is not a widget, after the widgets have been drawn."""

    def scale_for(self, size: Size) -> None:
        """This method sets the scale for a window of this size. `first_size` calls it with the desktop's."""
        use_scale(self.options.display_scale, size, self.least_size)

    def resize(self, size: Size) -> None:
        if self._laid_out_for != (wanted := (size, self.options.display_scale, self.options.aspect)):
            self._laid_out_for = wanted
            self.scale_for(size)
            self.manager = new_manager(size)
            self._toolbars = []
            self.lay_out(pygame.Rect((0, 0), size))
        self.wake()

    def add_toolbar(
        self, toolbar: Toolbar, left: int, top: int, width: int, style: str | None = None
    ) -> ToolbarWidgets:
        area = pygame.Rect(left, top, width, scaled(TOOLBAR_HEIGHT))
        widgets = ToolbarWidgets(self.manager, area, toolbar, self.key_prefix, self._attempt_control, style)
        self._toolbars.append(widgets)
        return widgets

    @property
    def tip(self) -> str:
        """The tip is that of the button under the mouse, or else empty."""
        return next((toolbar.tip for toolbar in self._toolbars if toolbar.tip), "")

    @property
    def idle_ticks(self) -> int:
        return 0 if self._frames_to_draw else LONGEST_DOZE

    def wake(self, frames: int = _FRAMES_TO_SETTLE) -> None:
        """This method has the whole window drawn in the next few frames."""
        self._frames_to_draw = max(self._frames_to_draw, frames)

    def handle(self, event: pygame.Event) -> None:
        self.wake()
        if event.type == pygame.MOUSEBUTTONDOWN:  # a quick click can come before the library has seen the mouse move
            self.manager.update(0)
        self.manager.process_events(event)
        for toolbar in self._toolbars:
            toolbar.handle(event)

    def draw(self, screen: pygame.Surface) -> list[pygame.Rect]:
        if not self._frames_to_draw:
            return []
        self._frames_to_draw -= 1
        self.refresh()
        for toolbar in self._toolbars:
            toolbar.update()
        self.manager.update(TICK)
        whole_window = screen.fill(PAPER)
        self.manager.draw_ui(screen)
        for toolbar in self._toolbars:
            toolbar.draw(screen)
        self.paint(screen)
        return [whole_window]

    def screenshot(self) -> Pixels:
        screen = pygame.display.get_surface()
        assert screen
        return pixels_of(screen)
