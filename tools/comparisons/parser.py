"""This command gives random sentences and Said specs to Sierra's parser and to ours, and reports where they differ.

Each GAME lends its vocabulary and its scripts' specs. With none, a small language of our own is used.
"""

import json
import struct
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import click

from sci0.formats.container import Key, build_volume
from sci0.formats.game import Game
from sci0.formats.said import build_spec, parse_spec
from sci0.formats.script import SaidSpecs, parse_script
from sci0.formats.vocab import Vocab
from sci0.kernel.events import SPEECH
from sci0.kernel.faults import Fault
from sci0.kernel.objects import Waiting
from sci0.kernel.parser.parser import USUAL_STACK, Parser, Vocabulary
from sci0.kernel.parser.specs import MAX_TOKENS
from sci0.pmachine.memory import SYNONYMS
from sci0.pmachine.records import KnownSelector
from tools.generators.sentences import SentenceGenerator, own_vocabulary
from tools.recorder.addresses import CODE_SEGMENT, DataAddress
from tools.recorder.base import Base
from tools.recorder.commands import base_option
from tools.recorder.interpreter import Interpreter
from tools.recorder.processor import Halted

RECORDING = Path(__file__).parents[2] / "tests" / "recordings" / "parser.jsonl"
SPECS_IN_A_CASE = 12
UNPREDICTABLE = b"\xf5\xf2\xf6"  # `[/]`, for which Sierra's parser reads leftovers; see kernel/parser/specs.py
_CASES_A_SEED = 10
_REAL_SPECS = 2  # of a case's specs, this many come from the game's scripts
_DAMAGED_SPECS = 3  # and this many are damaged copies of others
_NONSENSE_WITH_SPECS = 0.1  # the share of the sentences that are not understood which get specs all the same
_STACK_RANGE = (2000, 5000)  # bytes of the processor's stack that are left for Parse
_TIME_LIMIT = 20  # seconds for one call

# What a Said did, as one character of the recording.
_NO_MATCH = "."
_CLAIMED = "c"
_UNCLAIMED = ">"  # a match that leaves the event unclaimed
_REFUSED = "!"  # "Bad Said Spec"
_UNEXPECTED = "?"

# Addresses in SCIV.EXE.
_PARSE_CODE = 0x51B8
_SAID_CODE = 0x51CF
_SEND_CODE = 0x838A
_STACK_END = 0xEC00
_RETURN = b"\xc3"  # the processor's instruction ret

# The places in Sierra's heap that this tool takes over.
_EVENT = 0x8002
_ARGUMENTS = 0x8020
_SYNONYM_TABLE = 0x8040
_TEXT = 0x8100


class ParserCase(NamedTuple):
    """A case is one Parse, and then a Said for each spec, each time with the event unclaimed again."""

    text: str
    stack: int  # bytes of the processor's stack that are left for Parse
    synonyms: list[tuple[int, int]]
    specs: list[str]  # in hexadecimal


class ParserAnswer(NamedTuple):
    """An answer is what a parser made of a case."""

    understood: bool
    claimed: int
    heard: list[str]  # the messages that Parse sent to the game
    said: str  # a character for each spec


def _sign(matched: int, claimed: int) -> str:
    if matched:
        return _CLAIMED if claimed else _UNCLAIMED
    return _UNEXPECTED if claimed else _NO_MATCH


@dataclass
class OurParser:
    """This class runs cases on sci0's parser. It also stands in for the event and for the game object."""

    parser: Parser
    type: int = SPEECH
    claimed: int = 0
    heard: list[str] = field(default_factory=list)

    def answer(self, case: ParserCase) -> ParserAnswer:
        self.heard = []
        synonyms = dict(reversed(case.synonyms))  # a group's first synonym wins
        text = case.text.encode("cp437")
        understood = False
        try:
            next(self.parser.parse(text, self, self, lambda group: synonyms.get(group, group), case.stack))
        except StopIteration as stop:
            understood = stop.value
        return ParserAnswer(understood, self.claimed, self.heard, "".join(map(self._said, case.specs)))

    def _said(self, spec: str) -> str:
        self.claimed = 0
        try:
            return _sign(self.parser.said(bytes.fromhex(spec), self), self.claimed)
        except Fault:
            return _REFUSED

    def word_fail(self, word: str) -> Waiting[None]:
        self.heard.append(f"wordFail {word}")
        yield from ()

    def syntax_fail(self) -> Waiting[None]:
        self.heard.append("syntaxFail")
        yield from ()


class SierrasParser:
    """This class runs cases on Sierra's interpreter, which is stopped once it has loaded the vocabulary.

    The interpreter's sends to the game object are only noted.
    """

    def __init__(self, vocabulary: Vocabulary, base: Base) -> None:
        keys = (Key("vocab", number) for number in (Vocab.WORDS, Vocab.SUFFIXES, Vocab.GRAMMAR))
        table, volume = build_volume(base.resources | dict(zip(keys, vocabulary, strict=True)))
        self.heard: list[str] = []
        self.sierra = Interpreter({"resource.map": table, "resource.001": volume}, base, time_limit=_TIME_LIMIT)
        self.sierra.start()
        self.sierra.cpu.write(16 * CODE_SEGMENT + _SEND_CODE, _RETURN)
        self.sierra.watch(_SEND_CODE, self._hear)

    def _hear(self) -> None:
        unknown = self.sierra.argument(1) == KnownSelector.WORD_FAIL
        self.heard.append(f"wordFail {self.sierra.string(self.sierra.argument(3))}" if unknown else "syntaxFail")

    def answer(self, case: ParserCase) -> ParserAnswer:
        self.heard = []
        self._put(_SYNONYM_TABLE, *(group for pair in case.synonyms for group in pair), 0xFFFF)
        self._put(SYNONYMS, _SYNONYM_TABLE, 0)
        understood, claimed = self._call(_PARSE_CODE, case.text.encode("cp437") + b"\0", case.stack)
        return ParserAnswer(bool(understood), claimed, self.heard, "".join(map(self._said, case.specs)))

    def _said(self, spec: str) -> str:
        try:
            return _sign(*self._call(_SAID_CODE, bytes.fromhex(spec), USUAL_STACK))
        except Halted as halt:
            return _REFUSED if "Bad Said Spec" in str(halt) else _UNEXPECTED

    def _call(self, routine: int, data: bytes, stack: int) -> tuple[int, int]:
        """This method calls Parse or Said on some bytes, and returns the result and whether the event is claimed."""
        # An object has a count and then its properties, of which the first points at their selectors.
        self._put(_EVENT - 2, 3, _EVENT + 6, SPEECH, 0, 0, KnownSelector.TYPE, KnownSelector.CLAIMED)
        self._put(_ARGUMENTS, 2, _TEXT, _EVENT)
        self.sierra.data[_TEXT : _TEXT + len(data)] = data
        self.sierra.cpu.sp = _STACK_END + stack + 4  # the call itself takes two words
        self.sierra.call(routine, _ARGUMENTS)
        return self.sierra.word(DataAddress.ACCUMULATOR), self.sierra.word(_EVENT + 4)

    def _put(self, address: int, *words: int) -> None:
        struct.pack_into(f"<{len(words)}H", self.sierra.data, address, *words)


def random_cases(random: Random, vocabulary: Vocabulary, real: Sequence[bytes]) -> Iterator[ParserCase]:
    """This function yields a few cases that share their words. Most specs go to sentences that are understood."""
    chosen = [parse_spec(spec) for spec in random.sample(real, min(len(real), _REAL_SPECS))]
    generator = SentenceGenerator(random, vocabulary, [token for spec in chosen for token in spec])
    for _ in range(_CASES_A_SEED):
        pairs = [random.sample(generator.words, 2) for _ in range(random.choice([0, 0, 3]))]
        synonyms = [(old.group, new.group) for old, new in pairs]
        case = ParserCase(
            generator.sentence(), random.choice([USUAL_STACK, random.randint(*_STACK_RANGE)]), synonyms, []
        )
        ours = OurParser(Parser(vocabulary))
        if ours.answer(case).understood or random.random() < _NONSENSE_WITH_SPECS:
            groups = [word.group for word in ours.parser.words]
            specs = [*chosen, *(generator.spec(groups) for _ in range(SPECS_IN_A_CASE - _DAMAGED_SPECS - len(chosen)))]
            specs += [generator.damaged(spec) for spec in specs[:_DAMAGED_SPECS]]
            built = [build_spec(spec) for spec in specs if len(spec) <= MAX_TOKENS]
            case.specs.extend(spec.hex() for spec in built if UNPREDICTABLE not in spec)
        yield case


def compare(vocabulary: Vocabulary, real: Sequence[bytes], base: Base, seeds: range) -> tuple[list[Any], list[str]]:
    """This function returns each case with Sierra's answer, and a line for each difference."""
    sierras = SierrasParser(vocabulary, base)
    ours = OurParser(Parser(vocabulary))
    results = []
    differences = []
    for case in (case for seed in seeds for case in random_cases(Random(seed), vocabulary, real)):
        place = f"{case.text!r} (stack {case.stack}, synonyms {case.synonyms})"
        try:
            wanted = sierras.answer(case)
        except Halted as halt:
            differences.append(f"{place}: {halt}")
            sierras = SierrasParser(vocabulary, base)
            ours = OurParser(Parser(vocabulary))
            continue
        got = ours.answer(case)
        results.append((case, wanted))
        if wanted._replace(said=got.said) != got:
            differences.append(f"{place}: {wanted} on Sierra's, {got} on sci0")
        for spec, there, here in zip(case.specs, wanted.said, got.said, strict=True):
            if there != here:
                differences.append(
                    f"{place} '{ours.parser.spec_text(bytes.fromhex(spec))}': {there} on Sierra's, {here} on sci0"
                )
    return results, differences


def _real_specs(game: Game) -> list[bytes]:
    scripts = (parse_script(game.read("script", number)) for number in game.numbers("script"))
    return sorted({spec for script in scripts for block in script.all(SaidSpecs) for spec in block.specs.values()})


@click.command(help=__doc__)
@click.argument("games", nargs=-1, type=Game)
@base_option
@click.option("--seeds", type=(int, int), default=(0, 30), help="The first seed, and the one after the last.")
@click.option("--record", is_flag=True, help="Remake the tests' recording, which is in our own language.")
def main(games: tuple[Game, ...], base: Path, seeds: tuple[int, int], record: bool) -> None:
    if record and games:
        raise click.UsageError("--record takes no GAME")
    failed = False
    for vocabulary, real in [(Vocabulary.of(game), _real_specs(game)) for game in games] or [(own_vocabulary(), [])]:
        results, differences = compare(vocabulary, real, Base(base), range(*seeds))
        signs = Counter(sign for _, answer in results for sign in answer.said)
        total = (
            f"{len(results)} sentences ({sum(answer.understood for _, answer in results)} understood), "
            f"{signs.total()} specs ({signs[_CLAIMED] + signs[_UNCLAIMED]} match, {signs[_REFUSED]} refused): "
            f"{len(differences)} differ"
        )
        click.echo("\n".join([*differences, total]))
        failed |= bool(differences)
        if record:
            RECORDING.write_text("".join(json.dumps(result) + "\n" for result in results), newline="\n")
    sys.exit(failed)


if __name__ == "__main__":
    main()
