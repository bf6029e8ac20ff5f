"""These rules find characters that their font lacks, and dialogs that are larger than the screen.

Where a text may be shown in one of several fonts, a finding must hold for them all.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache, partial

from sci0.analysis.effects import Site
from sci0.analysis.program import Routine
from sci0.analysis.survey import Survey
from sci0.analysis.values import KernelCall, Send, Value, choices, numbers
from sci0.authoring.checks.findings import Severity
from sci0.authoring.checks.scripts.finding import ScriptFinding
from sci0.authoring.checks.scripts.shown_text import Arguments, ShownText, shown_texts, split_text
from sci0.errors import Sci0Error
from sci0.formats.font import Font
from sci0.formats.game import SYSTEM_FONT, Game
from sci0.formats.grammar import to_cp437
from sci0.graphics.planes import HEIGHT, WIDTH
from sci0.kernel.text import DEFAULT_WIDTH, wrap
from sci0.kernel.windows import TITLE_HEIGHT
from sci0.phrasing import listed, quoted

_AROUND_TEXT = 2 * 4 + 2  # pixels. A dialog adds at least two margins and the window's frame, across and down.
_BUTTON_ROW = 14  # pixels that a row of buttons adds
_SURELY_FITS = HEIGHT - _AROUND_TEXT - TITLE_HEIGHT - _BUTTON_ROW  # pixels of text
_ADVISED_WIDTH = 300  # pixels. It leaves room for the margins and the frame.
_ALREADY_WIDE = 280  # pixels. A dialog of this #width would gain little from a larger one.
_CONTEXT = 20  # characters that are quoted before a missing one
_BLANKS = bytes([*range(33), 160, 255])  # control codes and spaces, for which a font needs nothing
_EDITOR_ENCODING = "cp1252"  # SCI Companion shows a text's bytes so, and that is how their author knows them.

_Fonts = dict[int, Font]  # by number


def missing_characters(survey: Survey) -> Iterator[ScriptFinding]:
    """This rule finds characters that a text has and its font lacks.

    It also looks at the text's title and buttons, which are always in the system font.
    """
    system_font = _fonts(survey.game, [SYSTEM_FONT])
    for shown, fonts, texts in _texts_with_fonts(survey):
        for text in texts:
            yield from _characters_lacking(shown.site, text, fonts)
        for values in (*shown.options.get("title", ()), *shown.options.get("button", ())):
            for label in _possible_texts(survey.game, values[:1]):
                yield from _characters_lacking(shown.site, label, system_font)


def oversized_dialogs(survey: Survey) -> Iterator[ScriptFinding]:
    """This rule finds dialogs too large for the screen, among the Prints whose text, font and options are known."""
    for shown, fonts, texts in _texts_with_fonts(survey):
        width = next(iter(shown.option("width")), 0)
        if shown.options_are_known and isinstance(width, int) and width >= 0:
            for text in texts:
                yield from _too_wide(shown.site, text, width)
                yield from _too_high(shown, text, fonts, width or DEFAULT_WIDTH)


@lru_cache(maxsize=1)  # Both rules ask.
def _texts_with_fonts(survey: Survey) -> list[tuple[ShownText, _Fonts, list[bytes]]]:
    """This function returns each call of Print or Display, with the fonts and the texts that it may show.

    A call whose fonts are not known is given no texts.
    """
    default_fonts = cache(partial(_default_fonts, survey))
    found = []
    for shown in shown_texts(survey):
        given = [choice for font in shown.option("font") for choice in choices(font)]
        if not given and shown.print_procedure and shown.options_are_known:
            given = [*default_fonts(shown.print_procedure)]
        fonts = _fonts(survey.game, given)
        found.append((shown, fonts, list(_possible_texts(survey.game, shown.text)) if fonts else []))
    return found


def _default_fonts(survey: Survey, procedure: Routine) -> set[int]:
    """This function returns the fonts that a Print procedure may use when its caller names none.

    That is the font that the procedure sets for itself, or else one that the classes of its script have.
    """
    for step in procedure.steps:
        if isinstance(step, Send) and step.name == "font" and step.arguments:
            constants = survey.flow.constants(step.arguments[0], Site(procedure.script, procedure), set())
            return {constant.number for constant in constants}
    fonts = (found.properties.get("font") for found in survey.program.objects(procedure.script))
    return {font for font in fonts if isinstance(font, int)}


def _fonts(game: Game, given: list[Value]) -> _Fonts:
    """This function returns these fonts, or none at all if any is unknown, missing or damaged."""
    with suppress(Sci0Error):
        fonts = {number: game.font(number) for number in given if isinstance(number, int) and game.has("font", number)}
        if len(fonts) == len(given):
            return fonts
    return {}


def _possible_texts(game: Game, text: Arguments) -> Iterator[bytes]:
    """This function yields what a string, a line of a text resource, or the result of a Format may be."""
    if not text:
        return
    for choice in choices(text[0]):
        if isinstance(choice, bytes):
            yield choice
        elif isinstance(choice, KernelCall) and choice.name == "Format":
            yield from _possible_texts(game, split_text(choice.arguments[1:])[0])
        elif isinstance(choice, int) and len(text) == 2:
            with suppress(Sci0Error):
                lines = game.text(choice)
                yield from (to_cp437(lines[line]) for line in numbers(text[1]) if 0 <= line < len(lines))


@lru_cache(maxsize=16)
def _characters_of(font: Font) -> bytes:
    return _BLANKS + bytes(code for code, glyph in enumerate(font.glyphs) if glyph.any())


def _as_typed(text: bytes) -> str:
    return text.decode(_EDITOR_ENCODING, "replace")


def _characters_lacking(site: Site, text: bytes, fonts: _Fonts) -> Iterator[ScriptFinding]:
    lacking = text.translate(None, b"".join(map(_characters_of, fonts.values())))
    if lacking and fonts:
        characters = [f"{code} ({_as_typed(bytes([code]))})" for code in dict.fromkeys(lacking)]
        excerpt = _as_typed(text[max(text.index(lacking[0]) - _CONTEXT, 0) :])
        message = (
            f"The player sees nothing for {listed('character', characters)} in {quoted(excerpt)}, because nothing is "
            f"drawn for it in {listed('font', sorted(fonts))}. Type a plain character in its place, or draw it in the "
            "font editor."
        )
        yield ScriptFinding(site, "missing-letter", "warning", message)


def _too_wide(site: Site, text: bytes, width: int) -> Iterator[ScriptFinding]:
    if width + _AROUND_TEXT > WIDTH:
        severity: Severity = "warning" if width > WIDTH else "note"  # Some dialogs fill the screen on purpose.
        message = (
            f"With #width {width}, the dialog {quoted(_as_typed(text))} is wider than the screen. "
            f"Give it #width {_ADVISED_WIDTH}."
        )
        yield ScriptFinding(site, "dialog-size", severity, message)


def _too_high(shown: ShownText, text: bytes, fonts: _Fonts, width: int) -> Iterator[ScriptFinding]:
    if min(_greatest_height(text, font, width) for font in fonts.values()) < _SURELY_FITS:
        return
    height = _AROUND_TEXT + min(len(list(wrap(text, font, width))) * font.height for font in fonts.values())
    if "title" in shown.options:
        height += TITLE_HEIGHT
    if "button" in shown.options:
        height += _BUTTON_ROW
    if height > HEIGHT:
        widen = "" if width >= _ALREADY_WIDE else f", or give it #width {_ADVISED_WIDTH}"
        message = (
            f"The dialog {quoted(_as_typed(text))} is at least {height} pixels high, and the screen is {HEIGHT}, so "
            f"the interpreter shows an empty box. Split the text in two{widen}."
        )
        yield ScriptFinding(shown.site, "dialog-size", "error", message)


def _greatest_height(text: bytes, font: Font, width: int) -> int:
    """This function bounds a text's height without wrapping it. Any two lines in a row fill the width or end early."""
    line_breaks = text.count(b"\n") + text.count(b"\r")
    return 2 * (font.width(text) // width + 1 + line_breaks) * font.height
