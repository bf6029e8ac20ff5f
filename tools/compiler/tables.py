"""The numbers that a game's scripts share with each other and with the interpreter."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sci0.formats import vocab
from sci0.formats.container import Key
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.script import NAME, SPECIES, Class, Relocations, Strings, parse_script
from sci0.formats.vocab import Table, Vocab

Constant = int | str | bytes  # a number, a string or a Said spec

# The interpreter knows these by number.
_FIXED_SELECTORS = """
species superClass -info- y x view loop cel underBits nsTop nsLeft nsBottom nsRight lsTop lsLeft lsBottom lsRight signal
illegalBits brTop brLeft brBottom brRight name key time text elements color back mode style state font type window
cursor max mark who message edit play number handle client dx dy b-moveCnt b-i1 b-i2 b-di b-xAxis b-incr xStep yStep
moveSpeed canBeHere heading mover doit isBlocked looper priority modifiers replay setPri at next done width wordFail
syntaxFail semanticFail pragmaFail said claimed value save restore title button icon draw delete z
"""
KERNEL = {name: number for number, name in enumerate(KERNEL_CALLS)}
# The properties whose places vocab.994 gives, in its order, with the class that each is measured in.
_OFFSETS = [
    ("Actor", "x y signal view loop cel priority lsTop nsTop brTop brBottom underBits xStep yStep looper heading"),
    ("Actor", "mover moveSpeed illegalBits"),
    ("Motion", "client x y dx dy b-i1 b-i2 b-di b-incr b-xAxis b-moveCnt"),
    ("Avoider", "client heading"),
    ("Jump", "xStep yStep"),
    ("Event", "x y type message modifiers claimed"),
    ("Sound", "number priority loop state signal"),
    ("Actor", "xLast yLast z"),
]


@dataclass
class Layout:
    """A class or an instance: its properties in order, with their first values."""

    values: dict[str, Constant]

    @property
    def species(self) -> int:
        return int(self.values["species"])

    def index(self, name: str) -> int:
        return list(self.values).index(name)


@dataclass
class Tables:
    groups: dict[str, int]  # of each word
    selectors: list[str]
    class_scripts: list[int] = field(default_factory=list)  # by species
    classes: dict[str, Layout] = field(default_factory=dict)
    offsets: list[int] | None = None  # where they are already fixed

    @classmethod
    def fresh(cls, resources: Mapping[Key, bytes]) -> "Tables":
        return cls(_groups(resources), _FIXED_SELECTORS.split())

    @classmethod
    def of_game(cls, resources: Mapping[Key, bytes]) -> "Tables":
        """A compiled game's. Its classes go by their `name` properties."""
        tables = cls(
            _groups(resources),
            vocab.parse_selectors(resources[Key("vocab", Vocab.SELECTORS)]),
            vocab.parse_classes(resources[Key("vocab", Vocab.CLASSES)]),
            offsets=vocab.parse_offsets(resources[Key("vocab", Vocab.OFFSETS)]),
        )
        for script in (parse_script(data) for key, data in resources.items() if key.kind == "script"):
            texts = {at: text.decode("cp437") for block in script.all(Strings) for at, text in block.texts.items()}
            pointers = {at for block in script.all(Relocations) for at in block.offsets}
            for block in script.all(Class):
                values: list[Constant] = [
                    texts.get(value, 0) if block.address + 2 * index in pointers else value
                    for index, value in enumerate(block.values)
                ]
                names = [tables.selectors[selector] for selector in block.selectors]
                tables.classes[str(values[NAME])] = Layout(dict(zip(names, values, strict=True)))
        return tables

    def selector(self, name: str) -> int:
        """Its number, which is a new one if the name is."""
        if name not in self.selectors:
            self.selectors.append(name)
        return self.selectors.index(name)

    def vocabularies(self) -> dict[Key, bytes]:
        measured = [
            self.classes[kind].index(name) if kind in self.classes and name in self.classes[kind].values else SPECIES
            for kind, names in _OFFSETS
            for name in names.split()
        ]
        return {
            Key("vocab", Vocab.OFFSETS): vocab.OFFSETS.build(self.offsets or measured),
            Key("vocab", Vocab.CLASSES): vocab.CLASSES.build(Table(self.class_scripts)),
            Key("vocab", Vocab.SELECTORS): vocab.SELECTORS.build(Table(self.selectors)),
            Key("vocab", Vocab.KERNEL_NAMES): vocab.KERNEL_NAMES.build(Table(KERNEL_CALLS)),
        }


def _groups(resources: Mapping[Key, bytes]) -> dict[str, int]:
    words = resources.get(Key("vocab", Vocab.WORDS))
    return {word.text: word.group for word in vocab.parse_words(words)} if words else {}
