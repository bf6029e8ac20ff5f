"""Give random sentences and Said specs to Sierra's parser and to ours, and report where they differ.

Each GAME lends its vocabulary and its scripts' specs. With none, a small language of our own is used.
"""

import json
import struct
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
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
from sci0.pmachine.records import KnownSelector
from tools.generators.sentences import Writer, own_vocabulary
from tools.recorder.__main__ import base_option
from tools.recorder.addresses import CODE_SEGMENT, Data
from tools.recorder.base import Base
from tools.recorder.interpreter import Interpreter
from tools.recorder.processor import Halted

RECORDING = Path(__file__).parents[2] / "tests" / "recordings" / "parser.jsonl"
SPECS_IN_A_CASE = 12
UNPREDICTABLE = b"\xf5\xf2\xf6"  # `[/]`


class Case(NamedTuple):
    """One Parse, and then a Said for each spec, with the event unclaimed again."""

    text: str
    stack: int
    synonyms: list[tuple[int, int]]
    specs: list[str]  # in hexadecimal


class Answer(NamedTuple):
    understood: bool
    claimed: int
    heard: list[str]  # by the game
    said: str  # a sign for each spec: no match `.`, a match `c` or one that leaves the event unclaimed `>`, the end `!`


def _sign(matched: int, claimed: int) -> str:
    return ".?>c"[2 * matched + claimed]


@dataclass
class Ours:
    """It is also the event and the game."""

    parser: Parser
    type: int = SPEECH
    claimed: int = 0
    heard: list[str] = field(default_factory=list)

    def answer(self, case: Case) -> Answer:
        self.heard, synonyms = [], dict(reversed(case.synonyms))
        text, understood = case.text.encode("cp437"), False
        try:
            next(self.parser.parse(text, self, self, lambda group: synonyms.get(group, group), case.stack))
        except StopIteration as stop:
            understood = stop.value
        return Answer(understood, self.claimed, self.heard, "".join(map(self._said, case.specs)))

    def _said(self, spec: str) -> str:
        self.claimed = 0
        try:
            return _sign(self.parser.said(bytes.fromhex(spec), self), self.claimed)
        except Fault:
            return "!"

    def word_fail(self, word: str) -> Waiting[None]:
        self.heard.append(f"wordFail {word}")
        yield from ()

    def syntax_fail(self) -> Waiting[None]:
        self.heard.append("syntaxFail")
        yield from ()


class _At(IntEnum):
    """Code, data, and then places in the heap that we take over."""

    PARSE, SAID, SEND = 0x51B8, 0x51CF, 0x838A
    SYNONYM_LISTS, STACK_END = 0x12FE, 0xEC00
    EVENT, ARGUMENTS, SYNONYMS, TEXT = 0x8002, 0x8020, 0x8040, 0x8100


class Original:
    """The interpreter, stopped for good once it has loaded the vocabulary. Its sends to the game are only noted."""

    def __init__(self, vocabulary: Vocabulary, base: Base) -> None:
        keys = (Key("vocab", number) for number in (Vocab.WORDS, Vocab.SUFFIXES, Vocab.GRAMMAR))
        table, volume = build_volume(base.resources | dict(zip(keys, vocabulary, strict=True)))
        self.heard: list[str] = []
        self.it = Interpreter({"resource.map": table, "resource.001": volume}, base, time_limit=20)
        self.it.start()
        self.it.cpu.write(16 * CODE_SEGMENT + _At.SEND, b"\xc3")  # ret
        self.it.watch(_At.SEND, self._hear)

    def _hear(self) -> None:
        unknown = self.it.argument(1) == KnownSelector.WORD_FAIL
        self.heard.append(f"wordFail {self.it.string(self.it.argument(3))}" if unknown else "syntaxFail")

    def answer(self, case: Case) -> Answer:
        self.heard = []
        self._put(_At.SYNONYMS, *(group for pair in case.synonyms for group in pair), 0xFFFF)
        self._put(_At.SYNONYM_LISTS, _At.SYNONYMS, 0)
        understood, claimed = self._call(_At.PARSE, case.text.encode("cp437") + b"\0", case.stack)
        return Answer(bool(understood), claimed, self.heard, "".join(map(self._said, case.specs)))

    def _said(self, spec: str) -> str:
        try:
            return _sign(*self._call(_At.SAID, bytes.fromhex(spec), USUAL_STACK))
        except Halted as halt:
            return "!" if "Bad Said Spec" in str(halt) else "?"

    def _call(self, routine: int, data: bytes, stack: int) -> tuple[int, int]:
        """The result, and whether the event is claimed. An object has a count, values, and then their selectors."""
        self._put(_At.EVENT - 2, 3, _At.EVENT + 6, SPEECH, 0, 0, KnownSelector.TYPE, KnownSelector.CLAIMED)
        self._put(_At.ARGUMENTS, 2, _At.TEXT, _At.EVENT)
        self.it.data[_At.TEXT : _At.TEXT + len(data)] = data
        self.it.cpu.sp = _At.STACK_END + stack + 4  # the call itself takes two words
        self.it.call(routine, _At.ARGUMENTS)
        return self.it.word(Data.ACCUMULATOR), self.it.word(_At.EVENT + 4)

    def _put(self, at: int, *words: int) -> None:
        struct.pack_into(f"<{len(words)}H", self.it.data, at, *words)


def random_cases(random: Random, vocabulary: Vocabulary, real: Sequence[bytes]) -> Iterator[Case]:
    """A few cases around the same words. Most specs go to sentences that are understood."""
    chosen = [parse_spec(spec) for spec in random.sample(real, min(len(real), 2))]
    writer = Writer(random, vocabulary, [token for spec in chosen for token in spec])
    for _ in range(10):
        pairs = [random.sample(writer.words, 2) for _ in range(random.choice([0, 0, 3]))]
        synonyms = [(old.group, new.group) for old, new in pairs]
        case = Case(writer.sentence(), random.choice([USUAL_STACK, random.randint(2000, 5000)]), synonyms, [])
        ours = Ours(Parser(vocabulary))
        if ours.answer(case).understood or random.random() < 0.1:
            groups = [word.group for word in ours.parser.words]
            specs = [*chosen, *(writer.spec(groups) for _ in range(SPECS_IN_A_CASE - 3 - len(chosen)))]
            specs += [writer.damaged(spec) for spec in specs[:3]]
            built = [build_spec(spec) for spec in specs if len(spec) <= MAX_TOKENS]
            case.specs.extend(spec.hex() for spec in built if UNPREDICTABLE not in spec)
        yield case


def compare(vocabulary: Vocabulary, real: Sequence[bytes], base: Base, seeds: range) -> tuple[list[Any], list[str]]:
    """Each case with the original's answer, and the differences."""
    original, ours = Original(vocabulary, base), Ours(Parser(vocabulary))
    results, differences = [], []
    for case in (case for seed in seeds for case in random_cases(Random(seed), vocabulary, real)):
        try:
            wanted, got = original.answer(case), ours.answer(case)
        except Halted as halt:
            differences.append(f"{case[:3]}: {halt}")
            original, ours = Original(vocabulary, base), Ours(Parser(vocabulary))
            continue
        results.append((case, wanted))
        if wanted[:3] != got[:3]:
            differences.append(f"{case[:3]}: {wanted[:3]} there, {got[:3]} here")
        for spec, there, here in zip(case.specs, wanted.said, got.said, strict=True):
            if there != here:
                differences.append(
                    f"{case[:3]} '{ours.parser.spec_text(bytes.fromhex(spec))}': {there} there, {here} here"
                )
    return results, differences


def _specs(game: Game) -> list[bytes]:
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
    for vocabulary, real in [(Vocabulary.of(game), _specs(game)) for game in games] or [(own_vocabulary(), [])]:
        results, differences = compare(vocabulary, real, Base(base), range(*seeds))
        signs = Counter(sign for _, answer in results for sign in answer.said)
        total = (
            f"{len(results)} sentences ({sum(answer.understood for _, answer in results)} understood), "
            f"{signs.total()} specs ({signs['c'] + signs['>']} match, {signs['!']} refused): {len(differences)} differ"
        )
        click.echo("\n".join([*differences, total]))
        failed |= bool(differences)
        if record:
            RECORDING.write_text("".join(json.dumps(result) + "\n" for result in results), newline="\n")
    sys.exit(failed)


if __name__ == "__main__":
    main()
