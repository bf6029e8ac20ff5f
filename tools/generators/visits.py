"""Seeded random visits to a game's rooms: a player who walks, clicks, types, opens menus, saves and restores."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from random import Random

from sci0.formats.game import Game
from sci0.formats.said import Operator, parse_spec
from sci0.formats.script import SaidSpecs, parse_script
from sci0.formats.vocab import Vocab, parse_words

_ARROWS = ("Up", "Down", "Left", "Right", "Home", "End", "PageUp", "PageDown")
_COMMON_VERBS = ("look", "look", "take", "open", "talk", "use")
_SENTENCES = (
    *["{verb} {thing}"] * 4,
    *("{verb} the {thing}", "{verb} at {thing}", "{verb} {thing}s", "{verb} {stray} {thing}", "{stray} {thing}"),
    *("{verb} {thing} to {other}", "{verb} {thing} with {other}", "{verb} {other} {thing}", "{verb} xyzzq"),
)
_LONGEST_LINE = 38


class Phrasebook:
    """Makes sentences that a game's scripts have a chance of answering."""

    def __init__(self, game: Game) -> None:
        self.game = game

    @cached_property
    def _groups(self) -> dict[int, list[str]]:
        groups = defaultdict(list)
        for word in parse_words(self.game.read("vocab", Vocab.WORDS)):
            if word.text.isalpha():
                groups[word.group].append(word.text)
        return dict(groups)

    def specs(self, script: int) -> list[tuple[int, ...]]:
        blocks = parse_script(self.game.read("script", script)).all(SaidSpecs)
        return [parse_spec(spec) for block in blocks for spec in block.specs.values()]

    def sentence(self, random: Random, spec: tuple[int, ...]) -> str:
        def pick(tokens: list[int]) -> str:
            known = [token for token in tokens if token in self._groups]
            return random.choice(self._groups[random.choice(known)]) if known else ""

        parts: list[list[int]] = [[]]
        for token in spec:
            if token == Operator.SLASH:
                parts.append([])
            parts[-1].append(token)
        verb, thing, other = [*map(pick, parts), "", ""][:3]
        stray = pick(list(self._groups))
        text = random.choice(_SENTENCES).format(
            verb=verb or random.choice(_COMMON_VERBS), thing=thing, other=other or stray, stray=stray
        )
        return " ".join(text.split())[:_LONGEST_LINE]


class Visitor:
    """Each of its whims is some lines of a scene, and each line ends with a wait."""

    def __init__(self, random: Random, phrasebook: Phrasebook, room: int) -> None:
        self.random, self.phrasebook = random, phrasebook
        self._specs = [specs for script in (room, room, room, 0) if (specs := phrasebook.specs(script))] or [[()]]

    def whim(self) -> Iterator[str]:
        odds = {self.say: 14, self.walk: 8, self.click: 6, self.dismiss: 4, self.idle: 2}
        odds |= {self.browse_menus: 2, self.pull_menu: 1, self.inventory: 2, self.save_and_restore: 1}
        return self.random.choices(list(odds), list(odds.values()))[0]()

    def _wait(self, least: int = 20, most: int = 50) -> str:
        return f"(Wait {self.random.randint(least, most)})"

    def _press(self, *keys: str, most: int = 50) -> str:
        return " (Wait 12) ".join(f'(Press "{key}")' for key in keys) + " " + self._wait(most=most)

    def say(self) -> Iterator[str]:
        sentence = self.phrasebook.sentence(self.random, self.random.choice(self.random.choice(self._specs)))
        yield f'(Type "{sentence}") (Press "Enter") {self._wait(70, 110)}'
        yield from self.dismiss()

    def walk(self) -> Iterator[str]:
        yield self._press(self.random.choice(_ARROWS), most=150)

    def click(self) -> Iterator[str]:
        yield f"(Click {self.random.randrange(320)} {self.random.randrange(190)}) {self._wait(most=200)}"

    def dismiss(self) -> Iterator[str]:
        yield self._press("Enter")

    def idle(self) -> Iterator[str]:
        yield self._wait(100, 400)

    def browse_menus(self) -> Iterator[str]:
        yield self._press("Escape", *self.random.choices(("Right", "Left", "Down", "Down", "Up"), k=5))
        yield self._press(self.random.choice(("Enter", "Escape")))
        yield self._press("Escape")

    def pull_menu(self) -> Iterator[str]:
        yield f"(Click {self.random.randrange(320)} -5) {self._wait()}"

    def inventory(self) -> Iterator[str]:
        yield self._press("Tab")
        yield from self.dismiss()

    def save_and_restore(self) -> Iterator[str]:
        yield self._press("F5")
        yield f'(Type "a visit") {self._press("Enter")}'
        yield from self.walk()
        yield self._press("F7")
        yield self._press("Enter", most=90)

    def visit(self, arrival: list[str], whims: int, room_global: int) -> str:
        """A scene that notes the screen, the room and the heap after each line."""
        lines = [*arrival, *(line for _ in range(whims) for line in self.whim())]
        notes = f"(Log (Global {room_global}) (FreeHeap) (LargestBlock))"
        return "".join(f'{line} (Snapshot "{number}") {notes}\n' for number, line in enumerate(lines))
