"""Checks of where a picture's colours come from, and of what it does to the palette tables."""

from collections.abc import Callable, Iterator

import numpy as np

from sci0.arrays import Ints
from sci0.authoring.checks.findings import Finding, Subject, first_pixel
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_operands import PALETTE_SIZE
from sci0.formats.pic_steps import OP, X
from sci0.graphics.drawing import Drawing
from sci0.graphics.notes import INKS, PAINTED
from sci0.graphics.palette_rules import DEFAULTS_AT, SOLIDS_AT, TABLES_END, DocumentedRules, SierraRules
from sci0.graphics.planes import PLANE_NAMES, VISUAL
from sci0.phrasing import counted

_OWN, _CARRIED = 0, 255
# What lies after the palette tables, by index, where the interpreter comes to harm if it is overwritten.
_OVERRUN_HARMS = {
    range(98, 102): "its place in the picture, so it draws rubbish or dies at once",
    range(110, 154): "its jump table, so the game dies at this picture or a later one",
    (*range(216, 232), *range(233, 240, 2)): "its round pens, which from then on draw other shapes",
}
_WRITE_WHOLE = (
    'Delete each "Set palette entry" that is not for palette 0, and change the other palettes with '
    '"Write entire palette" ticked'
)


class _Addresses(SierraRules):
    """In place of pairs, the address that each would be read from. Whatever the picture sets itself is _OWN."""

    def __init__(self) -> None:
        super().__init__()
        self.pairs[:], self.carried = range(256), _CARRIED

    def load(self, number: int, pairs: bytes, command: int) -> None:
        super().load(number, bytes([_OWN] * PALETTE_SIZE), command)

    def set_entry(self, index: int, pair: int, command: int) -> None:
        super().set_entry(index, _OWN, command)


def colour_sources(subject: Subject) -> Ints:
    """For each step and plane, the address that its ink came from; _OWN if none of its pixels last."""
    inks = (
        Drawing(subject.picture, _Addresses(), memory=np.ones_like(subject.drawing.memory))
        .run()
        .notes[:, INKS : INKS + 3]
    )
    return np.where(subject.visible > 0, inks, _OWN)


def palette_overrun(subject: Subject) -> Iterator[Finding]:
    steps = ((subject.steps[:, OP] == Op.ENTRIES) & (subject.steps[:, X] >= TABLES_END)).nonzero()[0]
    if not len(steps):
        return
    indices = subject.steps[steps, X]
    hits = [(np.isin(indices, entries), harm) for entries, harm in _OVERRUN_HARMS.items()]
    hit, harm = next(((hit, harm) for hit, harm in hits if hit.any()), (indices >= 0, ""))
    yield subject.finding(
        "palette-overrun", "error" if harm else "warning", steps[hit][0], None,
        f"Setting {_entries(indices)} writes past the interpreter's palettes, over {harm or 'its working variables'}. "
        f"{_WRITE_WHOLE}.",
    )  # fmt: skip


def _entries(indices: Ints) -> str:
    """As the editor's list of commands has them: the palette, then the place in it."""
    names = [f"{index // PALETTE_SIZE},{index % PALETTE_SIZE}" for index in np.unique(indices).tolist()]
    if len(names) == 1:
        return f"palette entry {names[0]} (index {indices[0]})"
    return f"{len(names)} palette entries from {names[0]} to {names[-1]} (index {indices.min()} to {indices.max()})"


def palette_bleed(subject: Subject, readers: Callable[[set[int]], list[int]]) -> Iterator[Finding]:
    """`readers` gives the game's pictures that show a colour from any of some table entries."""
    pristine, left = SierraRules().pairs, subject.drawing.rules.pairs
    changed = [index for index in range(DEFAULTS_AT, TABLES_END) if left[index] != pristine[index]]
    if not changed:
        return
    step = ((subject.steps[:, OP] == Op.ENTRIES) & np.isin(subject.steps[:, X], changed)).argmax()
    tables = " and ".join(sorted({"default" if index < SOLIDS_AT else "solid" for index in changed}))
    others = [str(number) for number in readers(set(changed)) if number != subject.number]
    effect = f"After it, {counted(len(others), 'picture')} will look different: {', '.join(others)}"
    uses_them = np.isin(subject.steps[subject.steps[:, OP] == Op.COLOUR, X], changed).any()
    own = ". This picture draws with those entries, so first give its colours places in palette 0"
    yield subject.finding(
        "palette-bleed", "warning", int(step), None,
        f"Setting {_entries(np.array(changed))} rewrites the {tables} table for every later picture. "
        f"{effect if others else 'No other picture of this game shows it yet'}. "
        f"{_WRITE_WHOLE}{own if uses_them else ''}.",
    )  # fmt: skip


def undefined_colour(subject: Subject, sources: Ints) -> Iterator[Finding]:
    for plane, name in enumerate(PLANE_NAMES):
        carried, safe = sources[:, plane] == _CARRIED, "colours of palette 0" if plane == VISUAL else "values below 16"
        problems = {
            "before any colour is set, so they take the previous picture's last. Pick a colour first": carried,
            f"from unrelated memory, so the player sees whatever lies there. Use {safe}": (
                (sources[:, plane] >= TABLES_END) & ~carried
            ),
        }
        for problem, wrong in problems.items():
            if wrong.any():
                step, count = int(wrong.argmax()), int(subject.visible[wrong, plane].sum())
                pixel = first_pixel(subject.drawing.painters[plane] == step)
                yield subject.finding(
                    "undefined-colour",
                    "warning",
                    step,
                    pixel,
                    f"It paints {counted(count, name + ' pixel')} {problem}.",
                )


def rules_differ(subject: Subject) -> Iterator[Finding]:
    picture, drawing = subject.picture, subject.drawing
    differing = (Drawing(picture, DocumentedRules()).run().planes != drawing.planes).any(axis=0)
    if differing.any():
        x, y = first_pixel(differing)
        yield subject.finding(
            "rules-differ", "note", int(drawing.painters[:, y, x].max()), (x, y),
            f"The documented palette rules change {counted(int(differing.sum()), 'pixel')}, so an editor or another "
            "engine may not show what the player sees. Draw only with colours of palette 0, and set it at the start, "
            'and at each change, with "Write entire palette" ticked.',
        )  # fmt: skip
    for palette, other in subject.other_palettes.items():
        reshaped = other.notes[:, PAINTED] != drawing.notes[:, PAINTED]
        if reshaped.any():
            step = int(reshaped.argmax())
            yield subject.finding(
                "rules-differ", "note", step, subject.point(step),
                f"Under palette {palette}, the area of {counted(int(reshaped.sum()), 'fill')} changes, because "
                "white lies in different entries. Keep white in the same entries of every palette.",
            )  # fmt: skip
