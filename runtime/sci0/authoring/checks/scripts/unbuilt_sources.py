"""The rule `unbuilt-source` finds a source that has been edited since its script was compiled.

Different bytes are not enough for a finding, because another compiler, or another version of SCI Companion, may have
built the script from this very source. So the rule compares only what every compiler must agree on: the objects and
their properties, the variables' first values, and the calls, assignments and tests that each routine makes. A source
that sci0 cannot compile has no finding.

Compiling a whole game takes about as long as the rest of `check`. So the user's cache folder keeps a digest of each
source that had no finding, together with all that it was compiled against, and such a source is not compiled again.
"""

import hashlib
import os
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sci0.analysis.locations import Location
from sci0.analysis.program import CompiledScript, Routine
from sci0.analysis.source_matching import ScriptMatch, WrittenObject
from sci0.analysis.sources import ScriptSource, Sources, sources_of
from sci0.analysis.values import (
    Call,
    Condition,
    Either,
    Operation,
    ProcedureCall,
    ScriptObject,
    Send,
    Store,
    Value,
)
from sci0.authoring.checks.findings import Finding
from sci0.errors import Sci0Error
from sci0.files import file_stamp, read_bytes, write_bytes
from sci0.formats.game import Game
from sci0.formats.script import NAME
from sci0.formats.vocab import Vocab
from sci0.phrasing import counted

_RULE = "unbuilt-source"
_DEEPEST_VALUE = 4  # operations and calls within one another that are compared; a deeper call is a step of its own


class _Difference(NamedTuple):
    """A difference is one thing that the source has otherwise than the game's script."""

    location: Location
    text: str  # a clause, such as "chest::init differs"


def unbuilt_source(sources: Sources, script: int) -> Iterator[Finding]:
    """This rule gives a script one warning, at the first of its differences."""
    source = sources.script(script)
    if not source or not source.output:
        return
    if differences := sorted(_differences(source)):
        first, *others = differences
        more = f", and {counted(len(others), 'other part')} of the file" if others else ""
        message = (
            f"This source is not what the game's script was compiled from. It differs in {first.text}{more}. The game "
            "and the other findings go by the compiled script, so compile this one again."
        )
        yield Finding("script", script, _RULE, "warning", message, location=first.location)


def _differences(source: ScriptSource) -> Iterator[_Difference]:
    match = source.match
    draft = match.draft
    assert draft and source.output
    for line in match.changed_texts:
        yield _Difference(source.location(line), "a string that goes to its text resource")
    if draft is match.built:
        return
    top = Location(source.file, 1)
    yield from _object_differences(source, top)
    yield from _routine_differences(source, top)
    if len(draft.locals) != len(match.built.locals):
        variables = source.output.variables
        yield _Difference(source.location(variables[0].line) if variables else top, "its list of variables")
    else:
        for variable in source.output.variables:
            numbers = range(variable.number, variable.number + variable.size)
            if not all(match.is_same(match.built.locals[number], draft.locals[number]) for number in numbers):
                yield _Difference(source.location(variable.line), f"the first value of {variable.name}")
    if _exports(draft) != _exports(match.built):
        yield _Difference(top, "its public block")
    if sorted(draft.synonyms) != sorted(match.built.synonyms):
        yield _Difference(top, "its synonyms")


def _exports(script: CompiledScript) -> dict[int, str]:
    """This function returns the name of each public object by its number. A public procedure has an empty name."""
    objects = {index: script.object_at(offset) for index, offset in enumerate(script.exports) if offset}
    return {index: found.name if found else "" for index, found in objects.items()}


def _object_differences(source: ScriptSource, top: Location) -> Iterator[_Difference]:
    match = source.match
    built_names = {found.name for found in match.built.objects}
    draft_names = {written.draft.name for written in match.written_objects if written.draft}
    for found in match.built.objects:
        if found not in match.objects and found.name not in draft_names and found.block.values[NAME:][:1] != (0,):
            yield _Difference(top, f"{found}, which it no longer has")
    paired = {written: found for found, written in match.objects.items()}
    for written in match.written_objects:
        if written in paired:
            yield from _changed_object(source, paired[written], written)
        elif written.draft and written.stored_name and written.draft.name not in built_names:
            yield _Difference(source.location(written.line), f"{written.name}, which is new")


def _changed_object(source: ScriptSource, built: ScriptObject, written: WrittenObject) -> Iterator[_Difference]:
    draft = written.draft
    assert draft
    heading = source.location(written.line)
    if draft.parent is not built.parent or len(draft.block.values) != len(built.block.values):
        yield _Difference(heading, f"the class of {written.name}")
        return
    for name, value in list(built.properties.items())[NAME + 1 :]:
        if not source.match.is_same(value, draft.properties.get(name)):
            line = source.property_line(written, name) or heading
            yield _Difference(line, f"the property {name} of {written.name}")
    if draft.methods.keys() != built.methods.keys():
        yield _Difference(heading, f"the list of {written.name}'s methods")


def _routine_differences(source: ScriptSource, top: Location) -> Iterator[_Difference]:
    match = source.match
    for built, written in match.routines.items():
        draft = written.draft
        if draft and not match.has_same_code(built) and _meaning(match, built) != _meaning(match, draft):
            name = f"{written.owner.name}::{written.name}" if written.owner else written.name
            yield _Difference(source.location(written.line), name)
    # Procedures that could not be paired are compared as a group.
    unpaired = [
        written for written in match.written_routines if not written.owner and written not in match.routines.values()
    ]
    built_meanings = {
        _meaning(match, built)
        for built in match.built.routines.values()
        if not built.owner and built not in match.routines
    }
    draft_meanings = {_meaning(match, written.draft): written for written in unpaired if written.draft}
    for meaning, written in draft_meanings.items():
        if meaning not in built_meanings:
            yield _Difference(source.location(written.line), written.name)
    if built_meanings and not draft_meanings:
        yield _Difference(top, "a procedure that it no longer has")


def _meaning(match: ScriptMatch, routine: Routine) -> Hashable:
    """The meaning of a routine is its calls and assignments in order, and the values that it tests."""

    def described(value: Value, depth: int = _DEEPEST_VALUE) -> Hashable:
        if isinstance(value, Either):
            return frozenset(described(choice, depth - 1) for choice in value.choices) if depth else None
        if isinstance(value, Operation):
            return (value.name, described(value.left, depth - 1), described(value.right, depth - 1)) if depth else None
        if isinstance(value, Call):
            return (
                (callee(value, depth), *(described(argument, depth - 1) for argument in value.arguments))
                if depth
                else None
            )
        return match.identity(value)

    def callee(call: Call, depth: int) -> Hashable:
        if isinstance(call, Send):
            return described(call.receiver, depth - 1), call.name
        if isinstance(call, ProcedureCall):
            return None if call.export is None else (call.script, call.export)
        return call.name

    actions = tuple(
        (step.target, described(step.value)) if isinstance(step, Store) else described(step)
        for step in routine.steps
        if isinstance(step, Store | Call)
    )
    return actions, frozenset(described(step.value) for step in routine.steps if isinstance(step, Condition))


class BuiltSources:
    """This class remembers, from one run of `check` to the next, which of a game's sources had no finding."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._unknown: dict[int, str] = {}  # the digests of the sources that this run compiles, by script

    def unknown(self, scripts: Iterable[int]) -> list[int]:
        """This method returns those of some scripts whose sources must be compiled to tell."""
        digests = self._digests(scripts)
        known = self._read_cache() if digests else {}
        self._unknown = {script: digest for script, digest in digests.items() if known.get(script) != digest}
        return list(self._unknown)

    def remember(self, findings: Iterable[Finding]) -> None:
        """This method notes the sources that have no finding, unless they were saved again while they were checked."""
        unbuilt = {finding.number for finding in findings if finding.rule == _RULE}
        digests = self._digests(self._unknown.keys() - unbuilt)
        if clean := {script: digest for script, digest in digests.items() if self._unknown[script] == digest}:
            lines = [f"{script} {digest}\n" for script, digest in (self._read_cache() | clean).items()]
            with suppress(Sci0Error):  # Without the cache, the next run is only slower.
                write_bytes(self._cache_file, "".join(lines).encode())

    def _digests(self, scripts: Iterable[int]) -> dict[int, str]:
        game = self._game
        files = sources_of(game).files if game.sources else None
        paths = {script: path for script in scripts if files and (path := files.source_of(script))}
        if not files or not paths:
            return {}
        shared = [path for name, path in files.files.items() if Path(name).suffix in (".sh", ".shp", ".sco")]
        package = Path(__file__).parents[3]
        compiler = [
            file_stamp(path) for part in ("language", "analysis") for path in sorted((package / part).glob("*.py"))
        ]
        common = _digest(
            repr([compiler, file_stamp(Path(__file__)), [path.name for path in shared]]).encode(),
            *map(_contents, shared),
            *(_resource(game, "vocab", table) for table in (Vocab.WORDS, Vocab.CLASSES, Vocab.SELECTORS)),
        )
        return {
            script: _digest(
                common, _contents(path), _resource(game, "script", script), _resource(game, "text", script)
            ).hex()
            for script, path in paths.items()
        }

    @property
    def _cache_file(self) -> Path:
        return _cache_folder() / _digest(os.fsencode(self._game.path.resolve())).hex()

    def _read_cache(self) -> dict[int, str]:
        with suppress(Sci0Error, ValueError):  # A cache that is missing or damaged is an empty one.
            entries = (line.split() for line in read_bytes(self._cache_file).decode().splitlines())
            return {int(script): digest for script, digest in entries}
        return {}


def _digest(*parts: bytes) -> bytes:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()


def _contents(path: Path) -> bytes:
    with suppress(Sci0Error):
        return read_bytes(path)
    return b""


def _resource(game: Game, kind: str, number: int) -> bytes:
    with suppress(Sci0Error):
        return game.read(kind, number)
    return b""


def _cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("sci0") / "built-sources"
