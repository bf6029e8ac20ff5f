"""The rules for text: letters that its font lacks, and dialogs that are larger than the screen."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache

from sci0.analysis.survey import Survey
from sci0.analysis.values import KernelCall, Value, choices, numbers
from sci0.authoring.checks.scripts.flaws import Flaw
from sci0.authoring.checks.scripts.messages import Arguments, Message, split_text, usual_fonts
from sci0.errors import Sci0Error
from sci0.formats.font import Font
from sci0.formats.game import SYSTEM_FONT, Game
from sci0.formats.grammar import to_cp437
from sci0.graphics.planes import HEIGHT, WIDTH
from sci0.kernel.text import DEFAULT_WIDTH, wrap
from sci0.kernel.windows import TITLE_HEIGHT
from sci0.phrasing import listed, quoted

_AROUND_TEXT = 2 * 4 + 2  # the least that a dialog adds each way: its margins, and the window's frame
_BUTTON_ROW = 14
_SURELY_FITS = HEIGHT - _AROUND_TEXT - TITLE_HEIGHT - _BUTTON_ROW
_BLANKS = bytes([*range(33), 160, 255])  # control codes and spaces, which need no ink


def lettering(survey: Survey, shown: list[Message]) -> Iterator[Flaw]:
    """Where the font is one of several, a finding must hold for them all."""
    game, usual = survey.game, cache(lambda printer: usual_fonts(survey, printer))
    for message in shown:
        given = [choice for font in message.option("font") for choice in choices(font)]
        if not given and message.printer and message.complete:
            given = [*usual(message.printer)]
        fonts = _fonts(game, given)
        for text in _texts(game, message.text) if fonts else ():
            yield from _missing_letters(message, text, fonts)
            if message.printer and message.complete:
                yield from _oversize(message, text, fonts)
        labels = [values[:1] for name in ("title", "button") for values in message.options.get(name, ())]
        for text in (text for label in labels for text in _texts(game, label)):
            yield from _missing_letters(message, text, _fonts(game, [SYSTEM_FONT]))


def _fonts(game: Game, given: list[Value]) -> dict[int, Font]:
    with suppress(Sci0Error):
        fonts = {number: game.font(number) for number in given if isinstance(number, int) and game.has("font", number)}
        return fonts if len(fonts) == len(given) else {}
    return {}


def _texts(game: Game, text: Arguments) -> Iterator[bytes]:
    for choice in (choice for first in text[:1] for choice in choices(first)):
        if isinstance(choice, bytes):
            yield choice
        elif isinstance(choice, KernelCall) and choice.name == "Format":
            yield from _texts(game, split_text(choice.arguments[1:])[0])
        elif isinstance(choice, int) and len(text) == 2:
            with suppress(Sci0Error):
                lines = game.text(choice)
                yield from (to_cp437(lines[line]) for line in numbers(text[1]) if 0 <= line < len(lines))


@lru_cache(maxsize=16)
def _shown_by(font: Font) -> bytes:
    return _BLANKS + bytes(code for code, glyph in enumerate(font.glyphs) if glyph.any())


def _missing_letters(message: Message, text: bytes, fonts: dict[int, Font]) -> Iterator[Flaw]:
    lacking = text.translate(None, b"".join(map(_shown_by, fonts.values())))
    if lacking and fonts:
        letters = [f"{code} ({bytes([code]).decode('cp1252', 'replace')})" for code in dict.fromkeys(lacking)]
        around = text[max(text.index(lacking[0]) - 20, 0) :].decode("cp1252", "replace")
        yield Flaw(
            message.site, "missing-letter", "warning",
            f"There is nothing to show for {listed('code', letters)} in {listed('font', sorted(fonts))}, so "
            f"{quoted(around)} loses it. Type a plain letter in its place, or draw it in the font editor.",
        )  # fmt: skip


def _most_rows(text: bytes, font: Font, width: int) -> int:
    """Without the cost of wrapping it. Any two lines in a row fill the width, unless the text breaks them."""
    return 2 * (font.width(text) // width + 1 + text.count(b"\n") + text.count(b"\r")) * font.height


def _oversize(message: Message, text: bytes, fonts: dict[int, Font]) -> Iterator[Flaw]:
    width = next(iter(message.option("width")), 0)
    if not isinstance(width, int) or width < 0:
        return
    start = quoted(text.decode("cp1252", "replace"))
    if width + _AROUND_TEXT > WIDTH:
        yield Flaw(
            message.site, "dialog-size", "warning" if width > WIDTH else "note",  # some fill the screen on purpose
            f"With #width {width}, the dialog {start} is wider than the screen. Give it #width 300.",
        )  # fmt: skip
    if min(_most_rows(text, font, width or DEFAULT_WIDTH) for font in fonts.values()) < _SURELY_FITS:
        return
    rows = min(len(list(wrap(text, font, width or DEFAULT_WIDTH))) * font.height for font in fonts.values())
    rows += _AROUND_TEXT + TITLE_HEIGHT * ("title" in message.options) + _BUTTON_ROW * ("button" in message.options)
    if rows > HEIGHT:
        yield Flaw(
            message.site, "dialog-size", "error",
            f"The dialog {start} is at least {rows} pixels high, and the screen {HEIGHT}, so the interpreter shows "
            f"an empty box. Split the text in two{'' if width >= 280 else ', or give it #width 300'}.",
        )  # fmt: skip
