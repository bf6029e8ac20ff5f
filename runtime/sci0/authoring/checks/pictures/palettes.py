"""These rules report where a picture's colours come from, and what it does to the interpreter's palette tables.

Sierra's interpreter keeps one working palette, then the default table, then the table of solid colours, and checks no
index into them (see graphics/palette_rules.py). An entry that an editor means for palette 1, 2 or 3 therefore lands in
one of the tables or beyond them. The rules are `palette-overrun`, `palette-bleed`, `undefined-colour` and
`rules-differ`.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from sci0.arrays import Ints
from sci0.authoring.checks.findings import Finding, Severity
from sci0.authoring.checks.pictures.traced import TracedPicture
from sci0.formats.container import Key
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_operands import PALETTE_SIZE
from sci0.formats.pic_steps import OP, X
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import DEFAULTS_AT, SOLIDS_AT, TABLES_END, DocumentedRules, SierraRules
from sci0.graphics.pixels import INKS, PAINTED
from sci0.graphics.planes import PLANE_NAMES, VISUAL
from sci0.graphics.regions import first_pixel
from sci0.phrasing import counted

# A colour's source is the index in the interpreter's tables that it was read from, or one of these two.
_SET_BY_THE_PICTURE = 0
_LEFT_BY_THE_LAST_PICTURE = 255

# These indices lie after the tables, on memory that the interpreter cannot do without.
_VITAL_MEMORY = {
    range(98, 102): "its place in the picture, so it draws rubbish or crashes at once",
    range(110, 154): "its jump table, so the game crashes at this picture or a later one",
    (*range(216, 232), *range(233, 240, 2)): "its round pens, which from then on draw other shapes",
}
_WRITE_WHOLE_PALETTES = (
    'Delete each "Set palette entry" that is not for palette 0, and change the other palettes with '
    '"Write entire palette" ticked.'
)


class _SourceRules(SierraRules):
    """These palette rules draw with a code for where each colour came from, in place of the colour itself.

    The code is an index in the palette tables, or says that this picture set the colour or the last picture left it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.pairs[:] = range(len(self.pairs))
        self.carried = _LEFT_BY_THE_LAST_PICTURE

    def load(self, number: int, pairs: bytes, command: int) -> None:
        super().load(number, bytes([_SET_BY_THE_PICTURE] * PALETTE_SIZE), command)

    def set_entry(self, index: int, pair: int, command: int) -> None:
        super().set_entry(index, _SET_BY_THE_PICTURE, command)


def colour_sources(picture: TracedPicture) -> Ints:
    """This function returns, for each step and plane, a code for where the step's colour came from.

    `_SourceRules` explains the codes. A step whose pixels are all painted over later counts as having set its own
    colour, since a wrong colour would not show.
    """
    nothing_blank = np.ones_like(picture.drawing.memory)  # so that no time goes on fills
    drawing = Drawing(picture.picture, _SourceRules(), memory=nothing_blank).run()
    sources = drawing.notes[:, INKS : INKS + len(PLANE_NAMES)]
    return np.where(picture.lasting_pixels > 0, sources, _SET_BY_THE_PICTURE)


def palette_overrun(picture: TracedPicture) -> Iterator[Finding]:
    """This rule reports single palette entries that are written past the end of the interpreter's tables."""
    steps = ((picture.steps[:, OP] == Op.ENTRIES) & (picture.steps[:, X] >= TABLES_END)).nonzero()[0]
    if not len(steps):
        return
    indices = picture.steps[steps, X]

    def finding(severity: Severity, step: int, overwritten: str) -> Finding:
        problem = f"Setting {_entries_text(indices)} writes past the interpreter's palettes, over {overwritten}."
        return picture.finding("palette-overrun", severity, step, None, f"{problem} {_WRITE_WHOLE_PALETTES}")

    for vital, overwritten in _VITAL_MEMORY.items():
        if (hits := np.isin(indices, vital)).any():
            yield finding("error", steps[hits][0], overwritten)
            return
    yield finding("warning", steps[0], "its working variables")


def _entries_text(indices: Ints) -> str:
    """This function names entries as the editor's list of commands does: the palette, then the place in it."""
    names = [f"{index // PALETTE_SIZE},{index % PALETTE_SIZE}" for index in np.unique(indices).tolist()]
    if len(names) == 1:
        return f"palette entry {names[0]} (index {indices[0]})"
    return f"{len(names)} palette entries from {names[0]} to {names[-1]} (index {indices.min()} to {indices.max()})"


def palette_bleed(picture: TracedPicture, pictures_showing: Callable[[set[int]], list[int]]) -> Iterator[Finding]:
    """This rule reports a picture that leaves the default or the solid table changed for all later pictures.

    `pictures_showing` returns the game's pictures that show a colour from any of some indices. If there are none, no
    player can see the change, and the finding is only a note.
    """
    original = SierraRules().pairs
    afterwards = picture.drawing.rules.pairs
    changed = [index for index in range(DEFAULTS_AT, TABLES_END) if afterwards[index] != original[index]]
    if not changed:
        return
    uses_a_changed_index = np.isin(picture.steps[:, X], changed)
    step = int(((picture.steps[:, OP] == Op.ENTRIES) & uses_a_changed_index).argmax())
    tables = " and ".join(sorted({"default" if index < SOLIDS_AT else "solid" for index in changed}))
    sentences = [f"Setting {_entries_text(np.array(changed))} rewrites the {tables} table for every later picture."]
    others = [number for number in pictures_showing(set(changed)) if number != picture.number]
    if others:
        numbers = ", ".join(map(str, others))
        sentences.append(f"After it, {counted(len(others), 'picture')} will look different: {numbers}.")
    else:
        sentences.append("No other picture of this game shows it yet.")
    sentences.append(_WRITE_WHOLE_PALETTES)
    if ((picture.steps[:, OP] == Op.COLOUR) & uses_a_changed_index).any():
        sentences.append("This picture draws with those entries, so first give its colours places in palette 0.")
    finding = picture.finding("palette-bleed", "warning" if others else "note", step, None, " ".join(sentences))
    yield replace(finding, spoils=tuple(Key("pic", number) for number in others))


def undefined_colour(picture: TracedPicture, sources: Ints) -> Iterator[Finding]:
    """This rule reports pixels whose colour the picture does not decide. `sources` is from `colour_sources`."""
    for plane, name in enumerate(PLANE_NAMES):
        inherited = sources[:, plane] == _LEFT_BY_THE_LAST_PICTURE
        past_the_tables = (sources[:, plane] >= TABLES_END) & ~inherited
        safe = "colours of palette 0" if plane == VISUAL else "values below 16"
        problems = (
            (inherited, "before any colour is set, so they take the previous picture's last. Pick a colour first"),
            (past_the_tables, f"in a colour from unrelated memory, so the player sees whatever lies there. Use {safe}"),
        )
        for steps, problem in problems:
            if steps.any():
                step = int(steps.argmax())
                pixels = counted(int(picture.lasting_pixels[steps, plane].sum()), f"{name} pixel")
                pixel = first_pixel(picture.drawing.painters[plane] == step)
                message = f"The picture paints {pixels} {problem}."
                yield picture.finding("undefined-colour", "warning", step, pixel, message, plane)


def rules_differ(picture: TracedPicture) -> Iterator[Finding]:
    """This rule notes a picture that looks different under the documented palette rules, or fills differently."""
    drawing = picture.drawing
    differing = (Drawing(picture.picture, DocumentedRules()).run().planes != drawing.planes).any(axis=0)
    if differing.any():
        x, y = first_pixel(differing)
        message = (
            f"The documented palette rules change {counted(int(differing.sum()), 'pixel')}, so an editor or another "
            "engine may not show what the player sees. Draw only with colours of palette 0, and set it at the start, "
            'and at each change, with "Write entire palette" ticked.'
        )
        yield picture.finding("rules-differ", "note", int(drawing.painters[:, y, x].max()), (x, y), message)
    for palette, other in picture.other_palettes.items():
        reshaped = other.notes[:, PAINTED] != drawing.notes[:, PAINTED]
        if reshaped.any():
            step = int(reshaped.argmax())
            message = (
                f"Under palette {palette}, the area of {counted(int(reshaped.sum()), 'fill')} changes, because "
                "white lies in different entries. Keep white in the same entries of every palette."
            )
            yield picture.finding("rules-differ", "note", step, picture.point(step), message)
