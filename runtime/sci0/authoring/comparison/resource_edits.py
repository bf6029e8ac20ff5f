"""This module lists all the edits between two builds, and has the cases for every kind of resource but scripts."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, zip_longest

import numpy as np

from sci0.analysis.conventions import DRAWS_PICTURE
from sci0.analysis.effects import Site
from sci0.analysis.wording import wording_of
from sci0.authoring.checks.scripts.missing_loops import CEL_CALLS
from sci0.authoring.comparison.alignment import Build
from sci0.authoring.comparison.context import EditContext
from sci0.authoring.comparison.edits import ArtEdit, Edit, TextEdit, WordEdit
from sci0.authoring.comparison.script_edits import script_edits
from sci0.authoring.explorer.inputs import Actions
from sci0.driver.actions import Say, WalkTo
from sci0.errors import Sci0Error
from sci0.formats.container import Key
from sci0.formats.game import Game
from sci0.formats.said import parse_spec
from sci0.formats.view import Cel
from sci0.formats.vocab import Vocab
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import SierraRules
from sci0.graphics.planes import CONTROL, PRIORITY
from sci0.graphics.regions import regions
from sci0.phrasing import listed, quoted

_MOST_SPOTS = 6  # The ego is walked to this many of a picture's changed areas, the largest first.
_SPECS_FOR_A_WORD = 3  # in each room
_TABLES_FOR_COMPILING = (Vocab.CLASSES, Vocab.SELECTORS, Vocab.OPCODES, Vocab.KERNEL_NAMES)
# These are the calls, properties and options of Print that are given the number of each kind of resource.
_USES = {
    "pic": ("picture", *DRAWS_PICTURE),
    "view": ("view", "#icon", *CEL_CALLS),
    "font": ("font", "#font"),
    "cursor": ("setCursor", "SetCursor"),
    "sound": ("number",),
}


def find_edits(context: EditContext) -> list[Edit]:
    """This function returns the edits between the two builds. A mere recompile makes none."""
    edits: list[Edit] = []
    for key in context.alignment.differing:
        if key.kind == "script":
            edits += script_edits(context, key.number)
            edits += _synonym_edits(context, key)
        elif key.kind == "text":
            edits += _text_edits(context, key)
        elif key.kind in _USES:
            edits += _art_edits(context, key)
        elif key == Key("vocab", Vocab.WORDS):
            edits += _vocabulary_edits(context, key)
        elif not (key.kind == "vocab" and key.number in _TABLES_FOR_COMPILING):
            edits.append(Edit(resource=key, rooms=context.rooms.anywhere if key.kind == "vocab" else ()))
    return edits


# Texts


def _text_edits(context: EditContext, key: Key) -> Iterator[Edit]:
    old_lines, new_lines = (_lines(game, key.number) for game in context.games)
    for index, (old, new) in enumerate(zip_longest(old_lines, new_lines, fillvalue="")):
        if old != new:
            sites = context.sites_that_pass(key.number, index)
            yield TextEdit(
                resource=key,
                part=f"line {index}",
                location=context.sources.locate_site(sites[0]) if sites else None,
                # Where the line's number is worked out, the script of the same number is the one to try.
                rooms=context.rooms.for_sites(sites or [Site(key.number)]),
                uses=context.places(context.instructions_at(sites)),
                texts=(old, new),
            )


def _lines(game: Game, number: int) -> list[str]:
    with suppress(Sci0Error):
        return game.text(number)
    return []


# Pictures, views, fonts, cursors and sounds


def _art_edits(context: EditContext, key: Key) -> Iterator[Edit]:
    selectors = context.survey.program.selector_numbers
    names = (selectors.get(name[1:]) if name.startswith("#") else name for name in _USES[key.kind])
    sites = [site for name in names for site in context.sites_that_pass(name, key.number)]
    rooms = context.rooms.for_sites(sites)
    loops: list[int] = []
    inputs: tuple[Actions, ...] = ()
    if key.kind == "view":
        loops = _changed_loops(context, key.number)
        if not loops:
            return
    elif key.kind == "pic":
        inputs = tuple(_walks_to_changes(context, key.number))
    elif key.kind == "font" or not sites:  # Most text is in a font that no call names.
        rooms = context.rooms.anywhere
    yield ArtEdit(
        resource=key,
        part=listed("loop", loops) if loops else "",
        location=context.sources.locate_site(sites[0]) if sites else None,
        rooms=rooms or context.rooms.for_sites([Site(key.number)]),
        uses=context.places(context.instructions_at(sites)),
        inputs=inputs,
        loops=frozenset(loops),
    )


def _changed_loops(context: EditContext, view: int) -> list[int]:
    def looks(cel: Cel) -> object:
        drawn = np.where(cel.pixels == cel.transparent, -1, cel.pixels.astype(np.int8))
        return drawn.tolist(), cel.dx, cel.dy

    versions: list[list[object]] = [[], []]
    for build, game in enumerate(context.games):
        with suppress(Sci0Error):
            versions[build] = [list(map(looks, cels)) for cels in game.view(view).loops]
    return [loop for loop, (old, new) in enumerate(zip_longest(*versions)) if old != new]


def _walks_to_changes(context: EditContext, picture: int) -> Iterator[Actions]:
    """This function yields walks to where a picture's hidden planes have changed, since only an actor shows those."""
    try:
        old, new = (Drawing(game.picture(picture), SierraRules()).run().planes for game in context.games)
    except Sci0Error:
        return
    labels = regions((old[PRIORITY] != new[PRIORITY]) | (old[CONTROL] != new[CONTROL]))
    sizes = np.bincount(labels.ravel())[1:]
    for label in np.argsort(-sizes, kind="stable")[:_MOST_SPOTS] + 1:
        ys, xs = np.nonzero(labels == label)
        for index in dict.fromkeys((len(xs) // 2, len(xs) - 1)):  # its middle and its foot
            yield (WalkTo(int(xs[index]), int(ys[index])),)


# Words


def _vocabulary_edits(context: EditContext, key: Key) -> Iterator[Edit]:
    """This function yields an edit for the words that have joined or left each group, or are other parts of speech."""
    old, new = (
        {word.text: (context.alignment.new_group(word.group, build), word.classes) for word in wording_of(game).words}
        for build, game in zip(Build, context.games, strict=True)
    )
    changed = defaultdict(list)
    for text in sorted({*old, *new}):
        if old.get(text) != new.get(text):
            changed[tuple(meanings[text][0] for meanings in (old, new) if text in meanings)].append(text)
    for groups, words in changed.items():
        yield _word_edit(context, key, words, set(groups), list(context.survey.program.scripts))


def _synonym_edits(context: EditContext, key: Key) -> Iterator[Edit]:
    alignment = context.alignment
    scripts = [program.script(key.number) for program in alignment.programs]
    if None in scripts:
        return
    old, new = (
        {(alignment.new_group(typed, build), alignment.new_group(meant, build)) for typed, meant in script.synonyms}
        for build, script in zip(Build, filter(None, scripts), strict=True)
    )
    for typed, meant in sorted(old ^ new):
        words = [word.text for word in wording_of(context.games[Build.NEW]).words if word.group == typed]
        if words:
            yield _word_edit(context, key, words, {typed, meant}, [key.number])


def _word_edit(context: EditContext, key: Key, words: list[str], groups: set[int], scripts: list[int]) -> Edit:
    """This function makes an edit that is tried by putting a word into sentences for the specs that name its groups."""
    maker = context.sentence_maker(Build.NEW)
    synonyms = {word.text for word in wording_of(context.games[Build.NEW]).words if word.group in groups}
    specs = {script: list(islice(_specs_naming(context, script, groups), _SPECS_FOR_A_WORD)) for script in scripts}
    users = [script for script in scripts if specs[script]]
    rooms = context.rooms.for_sites(map(Site, users or scripts[:1]))
    sentences = []
    for script in (script for script in users if script in rooms[:_SPECS_FOR_A_WORD] or script not in rooms):
        for spec in specs[script]:
            example = next((text for text in maker.examples(spec) if synonyms & set(text.split())), "")
            sentences.append(" ".join(words[0] if word in synonyms else word for word in example.split()))
    sentences += [f"look {words[0]}", words[0]]
    return WordEdit(
        resource=key,
        part=listed("the word", [quoted(word) for word in words]),
        rooms=rooms,
        inputs=tuple((Say(text),) for text in dict.fromkeys(sentences) if text),
        words=frozenset(words),
    )


def _specs_naming(context: EditContext, script: int, groups: set[int]) -> Iterator[bytes]:
    for spec in context.survey.said_specs(script):
        with suppress(Sci0Error):
            if groups.intersection(parse_spec(spec.data)):
                yield spec.data
