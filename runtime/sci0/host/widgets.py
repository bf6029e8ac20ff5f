"""These are the widgets that sci0's windows share: toolbars, tabs and scroll bars.

A widget keeps no copy of what it shows. It asks its buttons for their state, and is drawn again only when that has
changed. They are drawn with pygame alone, because pygame_gui takes longer to import than a room takes to load.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import pygame

from sci0.authoring.canvas import ACCENT, FAINT, INK, PANEL, PAPER, Colour
from sci0.authoring.tester.elements import GAP, Button, Slider, Toolbar, ToolbarItem, key_name
from sci0.graphics.planes import Point
from sci0.host.style import BAR, CAPTION_SIZE, DIM, RAISED, SELECTED, SUNKEN, render_text, scaled, shortened

# These sizes are in pixels at a scale of 100%.
CORNER_RADIUS = 4
SCROLL_BAR_WIDTH = 10
_BUTTON_PADDING = 11  # at each side of a label
_KEY_SPACING = 7  # between a label and its key, and after a caption
_GAP_WIDTH = 10  # between two groups of buttons
_SLIDER_PADDING = 12  # at each end of a slider's track
_LEAST_SLIDER_WIDTH = 190  # with its caption
_TRACK_HEIGHT = 4
_KNOB_RADIUS = 6
_UNDERLINE_HEIGHT = 2  # under the tab that is open
_THUMB_INSET = 2
_SHORTEST_THUMB = 24

NOWHERE = (-1, -1)  # the mouse's position while it is outside the window

# An app passes a function of this type, which runs an action and reports its failure.
Attempt = Callable[[Callable[[], object]], object]


def is_left_press(event: pygame.Event) -> bool:
    return bool(event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT)


def is_left_release(event: pygame.Event) -> bool:
    return bool(event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT)


def place_image(screen: pygame.Surface, image: pygame.Surface, **anchor: Point) -> pygame.Rect:
    """This function draws an image by one of its points, such as `midleft`, and returns all that it covers."""
    rect = image.get_rect(**anchor)
    screen.blit(image, rect)
    return rect


class Widget(ABC):
    """A widget draws one rectangle of the window, and answers the mouse there. It defines `draw`, or else `update`."""

    background = PAPER

    def __init__(self, rect: pygame.Rect | None = None) -> None:
        self.rect = rect or pygame.Rect()
        self.pointer: Point = NOWHERE
        self._drawn_appearance: object = None

    @property
    @abstractmethod
    def appearance(self) -> object:
        """This value changes whenever the widget would look different."""

    def draw(self, screen: pygame.Surface) -> None:
        """This method draws the widget over its background. The screen is clipped to `rect`."""
        raise NotImplementedError

    @property
    def pointed_button(self) -> Button | None:
        """This is the button or the command under the mouse, which the window explains."""
        return None

    def handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.pointer = event.pos
        elif event.type == pygame.WINDOWLEAVE:
            self.pointer = NOWHERE

    def update(self, screen: pygame.Surface, afresh: bool) -> list[pygame.Rect]:
        """This method draws the widget if it has changed or must be drawn `afresh`, and returns what it drew on."""
        appearance = self.appearance
        if not afresh and appearance == self._drawn_appearance:
            return []
        self._drawn_appearance = appearance
        screen.set_clip(self.rect)
        screen.fill(self.background)
        self.draw(screen)
        screen.set_clip(None)
        return [self.rect]


class ButtonBar(Widget):
    """A button bar shows a toolbar. Neighbouring buttons are joined, and a slider takes all the spare width."""

    def __init__(self, rect: pygame.Rect, toolbar: Toolbar, attempt: Attempt, shows_keys: bool = False) -> None:
        super().__init__(rect)
        self.toolbar = toolbar
        self._attempt = attempt
        self._shows_keys = shows_keys
        self._pressed: str | None = None  # the label of the button on which the mouse went down
        self._dragged: tuple[Slider, pygame.Rect] | None = None  # a slider, and its track as the drag began

    # Layout

    def places(self) -> list[tuple[ToolbarItem, pygame.Rect]]:
        """This method returns where each control is. If width is short, captions go, and then the rest shrink."""
        controls = self.toolbar
        if sum(map(self._preferred_width, controls)) > self.rect.width:
            controls = [control for control in controls if not isinstance(control, str)]
        widths = [self._preferred_width(control) for control in controls]
        spare = self.rect.width - sum(widths)
        places = []
        left = self.rect.left
        for control, width in zip(controls, widths, strict=True):
            if spare < 0:
                width = width * self.rect.width // sum(widths)
            elif isinstance(control, Slider):
                width += spare
            if control:
                places.append((control, pygame.Rect(left, self.rect.top, width, self.rect.height)))
            left += width
        return places

    def _preferred_width(self, control: ToolbarItem | None) -> int:
        if control is GAP:
            return scaled(_GAP_WIDTH)
        if isinstance(control, Slider):
            return scaled(_LEAST_SLIDER_WIDTH)
        if isinstance(control, str):
            return render_text(control, FAINT).width + scaled(_KEY_SPACING)
        key_width = self._key_image(control).width + scaled(_KEY_SPACING) if self._shows_keys else 0
        return render_text(control.label).width + key_width + 2 * scaled(_BUTTON_PADDING)

    def _key_image(self, button: Button) -> pygame.Surface:
        return render_text(key_name(button.key), ACCENT if button.is_on() else FAINT, CAPTION_SIZE)

    def _track(self, slider: Slider, place: pygame.Rect) -> pygame.Rect:
        """The caption is at the track's right. Its digits are all as wide, so the track seldom changes its length."""
        caption_width = render_text(slider.position().caption).width
        padding = scaled(_SLIDER_PADDING)
        track = pygame.Rect(place.left + padding, 0, place.width - caption_width - 3 * padding, scaled(_TRACK_HEIGHT))
        track.width = max(track.width, 1)
        track.centery = place.centery
        return track

    # The mouse

    @property
    def pointed_button(self) -> Button | None:
        if not self.rect.collidepoint(self.pointer):
            return None
        pointed = (control for control, place in self.places() if place.collidepoint(self.pointer))
        return next((control for control in pointed if isinstance(control, Button)), None)

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        if is_left_press(event):
            self._press()
        elif is_left_release(event):
            button, pressed = self.pointed_button, self._pressed
            self._pressed = self._dragged = None
            if button and button.label == pressed:
                self._attempt(button.run)
        elif event.type == pygame.MOUSEMOTION:
            self._slide()

    def _press(self) -> None:
        for control, place in self.places():
            if isinstance(control, Button) and place.collidepoint(self.pointer):
                self._pressed = control.label
            elif isinstance(control, Slider) and place.collidepoint(self.pointer):
                self._dragged = control, self._track(control, place)
                self._slide()

    def _slide(self) -> None:
        if self._dragged:
            slider, track = self._dragged
            share = pygame.math.clamp((self.pointer[0] - track.left) / track.width, 0, 1)
            self._attempt(lambda: slider.slide_to(round(share * slider.position().highest)))

    # Drawing

    @property
    def appearance(self) -> object:
        buttons = [(control.label, self._colours(control)) for control in self.toolbar if isinstance(control, Button)]
        positions = [control.position() for control in self.toolbar if isinstance(control, Slider)]
        return buttons, [(position.share, position.caption) for position in positions]

    def _colours(self, button: Button) -> tuple[Colour, Colour]:
        """This method returns the colours of a button and of its label."""
        if not button.is_available():
            return BAR, DIM
        if button.is_on():
            return SELECTED, INK
        return RAISED if button is self.pointed_button else PANEL, INK

    def draw(self, screen: pygame.Surface) -> None:
        places = self.places()
        buttons = [place for control, place in places if isinstance(control, Button)]
        for control, place in places:
            if isinstance(control, Slider):
                self._draw_slider(screen, control, place)
            elif isinstance(control, str):
                place_image(screen, render_text(control, FAINT), midleft=place.midleft)
            else:
                self._draw_button(screen, control, place, buttons)

    def _draw_button(
        self, screen: pygame.Surface, button: Button, place: pygame.Rect, buttons: list[pygame.Rect]
    ) -> None:
        """Only the ends of a group of `buttons` are rounded."""
        left = 0 if any(other.right == place.left for other in buttons) else scaled(CORNER_RADIUS)
        right = 0 if any(other.left == place.right for other in buttons) else scaled(CORNER_RADIUS)
        colour, text_colour = self._colours(button)
        box = pygame.Rect(place.topleft, (place.width - scaled(1), place.height))
        pygame.draw.rect(screen, colour, box, 0, 0, left, right, left, right)
        label = render_text(shortened(button.label, box.width), text_colour)
        key = self._key_image(button)
        width_with_key = label.width + scaled(_KEY_SPACING) + key.width
        if self._shows_keys and width_with_key < box.width:
            place_image(screen, label, midleft=(box.centerx - width_with_key // 2, box.centery))
            place_image(screen, key, midright=(box.centerx + width_with_key // 2, box.centery))
        else:
            place_image(screen, label, center=box.center)

    def _draw_slider(self, screen: pygame.Surface, slider: Slider, place: pygame.Rect) -> None:
        position = slider.position()
        track = self._dragged[1] if self._dragged else self._track(slider, place)
        knob = track.left + round(track.width * position.share)
        pygame.draw.rect(screen, RAISED, track, border_radius=track.height)
        pygame.draw.rect(screen, SELECTED, (track.topleft, (knob - track.left, track.height)), 0, track.height)
        pygame.draw.aacircle(screen, INK, (knob, track.centery), scaled(_KNOB_RADIUS))
        image = render_text(position.caption)
        caption_place = image.get_rect(midright=(place.right - scaled(_SLIDER_PADDING), place.centery))
        screen.fill(self.background, caption_place)  # it may have grown over the track during a drag
        screen.blit(image, caption_place)


class TabBar(ButtonBar):
    """A tab bar is a row of buttons of which one is on. That one is underlined."""

    def draw(self, screen: pygame.Surface) -> None:
        screen.fill(PANEL, (self.rect.left, self.rect.bottom - scaled(1), self.rect.width, scaled(1)))
        super().draw(screen)

    def _draw_button(
        self, screen: pygame.Surface, button: Button, place: pygame.Rect, buttons: list[pygame.Rect]
    ) -> None:
        colour = INK if button.is_on() or button is self.pointed_button else FAINT
        place_image(screen, render_text(shortened(button.label, place.width), colour), center=place.center)
        if button.is_on():
            height = scaled(_UNDERLINE_HEIGHT)
            screen.fill(ACCENT, (place.left, place.bottom - height, place.width, height))


class ScrollBar:
    """A scroll bar is part of a widget whose content may be higher than its `area`. All heights are in pixels."""

    def __init__(self) -> None:
        self.area = pygame.Rect()
        self.offset = 0  # so much of the content is above the area
        self._content_height = 0
        self._grabbed_at: int | None = None  # how far below the thumb's top the mouse holds it

    def fit(self, area: pygame.Rect, content_height: int) -> None:
        self.area = area
        self._content_height = content_height
        self.scroll_to(self.offset)

    @property
    def last_offset(self) -> int:
        return max(self._content_height - self.area.height, 0)

    def scroll_to(self, offset: int) -> None:
        self.offset = min(max(offset, 0), self.last_offset)

    @property
    def rect(self) -> pygame.Rect:
        """The bar lies at the area's right edge. It has no width while all the content fits."""
        width = scaled(SCROLL_BAR_WIDTH) if self.last_offset else 0
        return pygame.Rect(self.area.right - width, self.area.top, width, self.area.height)

    @property
    def _thumb(self) -> pygame.Rect:
        bar = self.rect
        height = max(bar.height * bar.height // self._content_height, scaled(_SHORTEST_THUMB))
        return pygame.Rect(
            bar.left, bar.top + (bar.height - height) * self.offset // self.last_offset, bar.width, height
        )

    def handle(self, event: pygame.Event, pointer: Point, wheel_step: int) -> None:
        if event.type == pygame.MOUSEWHEEL and self.area.collidepoint(pointer):
            self.scroll_to(self.offset - wheel_step * event.y)
        elif is_left_press(event) and self.rect.collidepoint(pointer):
            thumb = self._thumb
            self._grabbed_at = pointer[1] - thumb.top if thumb.collidepoint(pointer) else thumb.height // 2
        elif is_left_release(event):
            self._grabbed_at = None
        if self._grabbed_at is not None and self.last_offset and pointer != NOWHERE:
            travel = max(self.area.height - self._thumb.height, 1)
            self.scroll_to((pointer[1] - self._grabbed_at - self.area.top) * self.last_offset // travel)

    def draw(self, screen: pygame.Surface) -> None:
        if self.last_offset:
            screen.fill(SUNKEN, self.rect)
            inset = -2 * scaled(_THUMB_INSET)
            pygame.draw.rect(screen, RAISED, self._thumb.inflate(inset, inset), border_radius=scaled(CORNER_RADIUS))
