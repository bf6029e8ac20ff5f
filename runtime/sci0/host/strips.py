"""A row of buttons that show their keys, with perhaps a slider among them."""

from collections.abc import Callable, Sequence

import pygame
import pygame_gui
from pygame_gui.elements import UIButton, UIHorizontalSlider

from sci0.authoring.canvas import ACCENT, FAINT, INK
from sci0.authoring.tester.buttons import Button, Slider
from sci0.host.widgets import SMALL, TEXT, font, lettering

HEIGHT = 38
_SPACE, _GAP, _PADDING, _NARROWEST = 3, 12, 18, 44
_SLIDER_STEPS, _SLIDER_WIDTH = 10_000, 130
_KEY_NAMES = {"left": "Left", "right": "Right", "home": "Home"}

Attempt = Callable[[Callable[[], object]], object]


class Strip:
    """The library draws the buttons, and this their two lines of lettering."""

    def __init__(
        self,
        manager: pygame_gui.UIManager,
        area: pygame.Rect,
        items: Sequence[Button | Slider | None],
        prefix: str,
        attempt: Attempt,
        style: str | None,
    ) -> None:
        self.prefix, self.attempt = prefix, attempt
        self.buttons: dict[UIButton, Button] = {}
        self.sliders: dict[UIHorizontalSlider, Slider] = {}
        widths = [self._least_width(item) for item in items]
        spare = area.width + _SPACE - sum(width + _SPACE for width in widths)
        stretching = [isinstance(item, Slider) for item in items]
        if not any(stretching) or spare < 0:
            stretching = [item is not None for item in items]
        left = float(area.left)
        for item, least, stretches in zip(items, widths, stretching, strict=True):
            width = least + stretches * spare / sum(stretching)
            rect = pygame.Rect(round(left), area.top, max(round(left + width) - round(left), 20), HEIGHT)
            left += width + _SPACE
            if isinstance(item, Button):
                self.buttons[UIButton(rect, "", manager, object_id=style)] = item
            elif item:
                place = pygame.Rect(rect.left + 2, rect.top + 20, rect.width - 4, 16)
                self.sliders[UIHorizontalSlider(place, 0, (0, _SLIDER_STEPS), manager)] = item

    def _key(self, control: Button) -> str:
        return self.prefix + _KEY_NAMES.get(control.key, control.key.upper())

    def _least_width(self, item: Button | Slider | None) -> int:
        if not isinstance(item, Button):
            return _SLIDER_WIDTH if item else _GAP
        label = font(TEXT - 1).size(item.value() or item.label)[0]
        return max(max(label, font(SMALL).size(self._key(item))[0]) + _PADDING, _NARROWEST)

    @property
    def tip(self) -> str:
        return next((control.tip for button, control in self.buttons.items() if button.hovered), "")

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame_gui.UI_BUTTON_PRESSED and event.ui_element in self.buttons:
            self.attempt(self.buttons[event.ui_element].act)
        for widget, slider in self.sliders.items():
            if event.type == pygame_gui.UI_HORIZONTAL_SLIDER_MOVED and event.ui_element is widget:
                self._slide(slider, event.value / _SLIDER_STEPS)
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                track, knob = widget.rect, widget.sliding_button
                if track.collidepoint(event.pos) and not (knob and knob.rect.collidepoint(event.pos)):
                    self._slide(slider, (event.pos[0] - track.left) / track.width)

    def _slide(self, slider: Slider, share: float) -> None:
        self.attempt(lambda: slider.slide(round(share * slider.read()[1])))

    def update(self) -> None:
        for button, control in self.buttons.items():
            if control.on() != button.is_selected:
                button.select() if control.on() else button.unselect()
        for widget, slider in self.sliders.items():
            value, highest, _ = slider.read()
            if not widget.grabbed_slider:
                widget.set_current_value(value * _SLIDER_STEPS // highest if highest else _SLIDER_STEPS)

    def draw(self, screen: pygame.Surface) -> None:
        for button, control in self.buttons.items():
            label = lettering(control.value() or control.label, INK, TEXT - 1)
            key = lettering(self._key(control), ACCENT if button.is_selected else FAINT, SMALL)
            screen.blit(label, label.get_rect(midtop=(button.rect.centerx, button.rect.top + 2)))
            screen.blit(key, key.get_rect(midbottom=(button.rect.centerx, button.rect.bottom - 2)))
        for widget, slider in self.sliders.items():
            caption = lettering(slider.read()[2], FAINT, TEXT - 2)
            screen.blit(caption, caption.get_rect(midbottom=(widget.rect.centerx, widget.rect.top - 2)))
