"""Checks of where a picture's colours come from, and of what it does to the palette tables."""

from collections.abc import Callable, Iterator

import numpy as np

from sci0.arrays import Ints, Mask
from sci0.checks.findings import Finding, Subject, counted, first_pixel
from sci0.formats.pic_grammar import PALETTE_SIZE, Op
from sci0.formats.pic_steps import OP, X
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import DEFAULTS_AT, SOLIDS_AT, TABLES_END, DocumentedRules, SierraRules
from sci0.graphics.planes import PLANE_NAMES, VISUAL, WHITE
from sci0.graphics.raster import INKS, PAINTED

_OWN, _CARRIED = 0, 255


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
    if len(steps):
        yield subject.finding(
            "palette-overrun", "error", steps[0], None,
            f"FE 00 writes {_entries(subject.steps[steps, X])}, over the interpreter's variables and jump table, so "
            "the game may die at this picture or a later one. Set whole palettes with FE 01 and keep FE 00 below 40.",
        )  # fmt: skip


def _entries(indices: Ints) -> str:
    distinct = np.unique(indices)
    return (
        f"entry {distinct[0]}"
        if len(distinct) == 1
        else f"{len(distinct)} entries from {distinct[0]} to {distinct[-1]}"
    )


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
    yield subject.finding(
        "palette-bleed", "warning", int(step), None,
        f"FE 00 changes {_entries(np.array(changed))}, which rewrites the {tables} table for every later picture. "
        f"{effect if others else 'No other picture of this game shows it yet'}. "
        "Set other palettes with FE 01 and keep FE 00 below 40.",
    )  # fmt: skip


def undefined_colour(subject: Subject, sources: Ints) -> Iterator[Finding]:
    for plane, name in enumerate(PLANE_NAMES):
        carried, safe = sources[:, plane] == _CARRIED, "colours below 40" if plane == VISUAL else "values below 16"
        problems = {
            "before any colour is set, so they take the previous picture's last. Set a colour first": carried,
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


def _whites(drawing: Drawing) -> Mask:
    """Which halves of which pairs are white, in the palette in force at each change of colour."""
    steps = drawing.picture.steps
    changes = np.isin(steps[:, OP], (Op.ENTRIES, Op.PALETTE)).cumsum()
    chosen = steps[:, OP] == Op.COLOUR
    pairs = drawing.tables[changes[chosen], steps[chosen, X]]
    return np.stack([pairs & 15 == WHITE, pairs >> 4 == WHITE])


def rules_differ(subject: Subject) -> Iterator[Finding]:
    picture, drawing = subject.picture, subject.drawing
    differing = (Drawing(picture, DocumentedRules()).run().planes != drawing.planes).any(axis=0)
    if differing.any():
        x, y = first_pixel(differing)
        yield subject.finding(
            "rules-differ", "note", int(drawing.painters[:, y, x].max()), (x, y),
            f"The documented palette rules change {counted(int(differing.sum()), 'pixel')}, so an editor or another "
            "engine may not show what the player sees. Load palette 0 with FE 01 and use colours below 40.",
        )  # fmt: skip
    loaded = {picture.data[offset] for offset in picture.steps[picture.steps[:, OP] == Op.PALETTE, X].tolist()}
    for palette in sorted(loaded & {1, 2, 3}):
        other = Drawing(picture, SierraRules(), palette)
        if np.array_equal(_whites(other), _whites(drawing)):
            continue
        reshaped = other.run().notes[:, PAINTED] != drawing.notes[:, PAINTED]
        if reshaped.any():
            step = int(reshaped.argmax())
            yield subject.finding(
                "rules-differ", "note", step, subject.point(step),
                f"Under palette {palette}, the area of {counted(int(reshaped.sum()), 'fill')} changes, because "
                "white lies in different entries. Keep white in the same entries of every palette.",
            )  # fmt: skip
