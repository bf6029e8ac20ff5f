"""This module makes seeded random visits to rooms, by a player who walks, types, opens menus, saves and restores."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from random import Random

from sci0.driver.actions import Click, Press, Type, Wait
from sci0.driver.input_log import InputLog
from sci0.formats.game import Game
from sci0.formats.said import Operator, parse_spec
from sci0.formats.script import SaidSpecs, parse_script
from sci0.formats.vocab import Vocab, parse_words
from sci0.graphics.planes import PICTURE_HEIGHT, WIDTH

_ARROWS = ("Up", "Down", "Left", "Right", "Home", "End", "PageUp", "PageDown")
_COMMON_VERBS = ("look", "look", "take", "open", "talk", "use")
_SENTENCES = (
    *["{verb} {noun}"] * 4,
    *("{verb} the {noun}", "{verb} at {noun}", "{verb} {noun}s", "{verb} {stray} {noun}", "{stray} {noun}"),
    *("{verb} {noun} to {other}", "{verb} {noun} with {other}", "{verb} {other} {noun}", "{verb} xyzzq"),
)
_LONGEST_LINE = 38  # characters, which any input line holds
_BETWEEN_KEYS = 12  # ticks
_MENU_BAR_ROW = -5


class SentenceGuesser:
    """This class makes sentences that a game's scripts have a chance of answering."""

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
        verb, noun, other = [*map(pick, parts), "", ""][:3]
        stray = pick(list(self._groups))
        text = random.choice(_SENTENCES).format(
            verb=verb or random.choice(_COMMON_VERBS), noun=noun, other=other or stray, stray=stray
        )
        return " ".join(text.split())[:_LONGEST_LINE]


class RandomPlayer:
    """A random player uses only keys, clicks and waits, since those are all that the recorder can play."""

    def __init__(self, random: Random, sentences: SentenceGuesser, room: int) -> None:
        self.random = random
        self.sentences = sentences
        scripts = (room, room, room, 0)  # the room's own specs are three times as likely as the whole game's
        self._specs = [specs for script in scripts if (specs := sentences.specs(script))] or [[()]]

    def visit(self, arrival: list[str], activities: int, room_global: int) -> str:
        """This returns a scene that begins with the lines `arrival`, and notes the screen and the heap on each line."""
        logs = [log for _ in range(activities) for log in self._random_activity()]
        lines = [*arrival, *(" ".join(log.scene_lines()) for log in logs)]
        notes = f"(Log (Global {room_global}) (FreeHeap) (LargestBlock))"
        return "".join(f'{line} (Snapshot "{number}") {notes}\n' for number, line in enumerate(lines))

    def _random_activity(self) -> Iterator[InputLog]:
        """An activity is one or more input logs, each of which ends with a wait."""
        weights = {
            self._say: 14,
            self._walk: 8,
            self._click: 6,
            self._dismiss: 4,
            self._idle: 2,
            self._browse_menus: 2,
            self._pull_down_menu: 1,
            self._show_inventory: 2,
            self._save_and_restore: 1,
        }
        return self.random.choices(list(weights), list(weights.values()))[0]()

    def _wait(self, least: int = 20, most: int = 50) -> Wait:
        return Wait(self.random.randint(least, most))

    def _press(self, *keys: str, most_wait: int = 50) -> InputLog:
        log = InputLog([Press(keys[0])])
        for key in keys[1:]:
            log += [Wait(_BETWEEN_KEYS), Press(key)]
        log.append(self._wait(most=most_wait))
        return log

    def _say(self) -> Iterator[InputLog]:
        sentence = self.sentences.sentence(self.random, self.random.choice(self.random.choice(self._specs)))
        yield InputLog([Type(sentence), Press("Enter"), self._wait(70, 110)])
        yield from self._dismiss()

    def _walk(self) -> Iterator[InputLog]:
        yield self._press(self.random.choice(_ARROWS), most_wait=150)

    def _click(self) -> Iterator[InputLog]:
        yield InputLog(
            [Click(self.random.randrange(WIDTH), self.random.randrange(PICTURE_HEIGHT)), self._wait(most=200)]
        )

    def _dismiss(self) -> Iterator[InputLog]:
        yield self._press("Enter")

    def _idle(self) -> Iterator[InputLog]:
        yield InputLog([self._wait(100, 400)])

    def _browse_menus(self) -> Iterator[InputLog]:
        yield self._press("Escape", *self.random.choices(("Right", "Left", "Down", "Down", "Up"), k=5))
        yield self._press(self.random.choice(("Enter", "Escape")))
        yield self._press("Escape")

    def _pull_down_menu(self) -> Iterator[InputLog]:
        yield InputLog([Click(self.random.randrange(WIDTH), _MENU_BAR_ROW), self._wait()])

    def _show_inventory(self) -> Iterator[InputLog]:
        yield self._press("Tab")
        yield from self._dismiss()

    def _save_and_restore(self) -> Iterator[InputLog]:
        yield self._press("F5")
        yield InputLog([Type("a visit"), *self._press("Enter")])
        yield from self._walk()
        yield self._press("F7")
        yield self._press("Enter", most_wait=90)
