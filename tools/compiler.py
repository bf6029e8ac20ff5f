"""This module uses sci0's compiler for the maintainers' own games, which need more than `sci0 build` does.

`compile_folders` makes a game's scripts and tables from nothing. `compile_into` makes a script for a game of which
there are only the compiled resources. In both, a source needs no `use`, and has a scene's constants without a header.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sci0.formats import vocab
from sci0.formats.container import Key
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.sco import SCO, ClassNames, ScriptNames
from sci0.formats.script import NAME, SPECIES, SUPERCLASS, Class, Relocations, Strings, parse_script
from sci0.formats.vocab import Table, Vocab
from sci0.language.compiler import Compilation
from sci0.language.declarations import Declarations, Headers
from sci0.language.reader import Form, Source, SourceError
from sci0.language.source_files import read_source
from sci0.language.symbols import PublicNames
from sci0.language.tables import GameTables
from sci0.scene.language.constants import CONSTANTS
from tools.vocabulary_sources import parser_vocabularies

# The interpreter knows these by number.
_FIXED_SELECTORS = """
species superClass -info- y x view loop cel underBits nsTop nsLeft nsBottom nsRight lsTop lsLeft lsBottom lsRight signal
illegalBits brTop brLeft brBottom brRight name key time text elements color back mode style state font type window
cursor max mark who message edit play number handle client dx dy b-moveCnt b-i1 b-i2 b-di b-xAxis b-incr xStep yStep
moveSpeed canBeHere heading mover doit isBlocked looper priority modifiers replay setPri at next done width wordFail
syntaxFail semanticFail pragmaFail said claimed value save restore title button icon draw delete z
"""
# These are the properties whose places vocab.994 gives, in its order, with the class that each is measured in.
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
class CompiledGame:
    """These are the parts of a game that come from its sources."""

    resources: dict[Key, bytes]  # scripts and vocabularies
    sco_files: dict[str, bytes]  # by file name
    script_names: dict[int, str]  # for game.ini
    warnings: list[SourceError]


def compile_folders(*folders: Path) -> CompiledGame:
    """This function compiles every .sc file, and words.txt, suffixes.txt and grammar.txt where they exist.

    The folders count as one, and a file in a later one replaces its namesake.
    """
    files = {
        file.name.lower(): file for folder in folders for file in sorted(folder.iterdir()) if file.suffix != ".sco"
    }
    resources = parser_vocabularies(files)
    tables = GameTables(lambda number: resources.get(Key("vocab", number)))
    compilation = Compilation(tables, Headers(files))
    paths = [file for file in files.values() if file.suffix == ".sc"]
    sources = [compilation.add(Source(str(path), read_source(path)), predefined=CONSTANTS) for path in paths]
    sources.sort(key=lambda source: source.number or 0)
    _number_selectors(sources, tables)
    compilation.planned_species = _number_classes(sources, tables)
    output = compilation.finish(everything_visible=())
    for script in output.scripts:
        resources |= script.resources
    classes = {described.name: described for script in output.scripts for described in script.names.classes}
    resources |= {
        Key("vocab", Vocab.OFFSETS): vocab.OFFSETS.build(_property_offsets(classes, tables)),
        Key("vocab", Vocab.CLASSES): vocab.CLASSES.build(Table(tables.class_scripts)),
        Key("vocab", Vocab.SELECTORS): vocab.SELECTORS.build(Table(tables.selector_names)),
        Key("vocab", Vocab.KERNEL_NAMES): vocab.KERNEL_NAMES.build(Table(KERNEL_CALLS)),
    }
    return CompiledGame(
        dict(sorted(resources.items())),
        {f"{script.file.stem}.sco": SCO.build(script.names) for script in output.scripts},
        {script.number: script.file.stem for script in output.scripts},
        output.warnings,
    )


def _number_selectors(sources: list[Declarations], tables: GameTables) -> None:
    """This function gives the selectors their numbers.

    The order of the selectors and the classes must stay as it is, or Gull Point's saved games no longer fit.
    """
    for name in _FIXED_SELECTORS.split():
        tables.add_selector(name)
    for source in sources:
        for declaration in source.objects.values():
            for method in declaration.methods:
                tables.add_selector(method.name.text)
            for property_name, _ in declaration.properties if declaration.is_class else ():
                tables.add_selector(property_name.text)


def _number_classes(sources: list[Declarations], tables: GameTables) -> dict[str, int]:
    """This function numbers the classes in the order of their scripts, but each after its parent."""
    waiting = {
        name: (source.number or 0, declaration.parent)
        for source in sources
        for name, declaration in source.objects.items()
        if declaration.is_class
    }
    species: dict[str, int] = {}

    def number(name: str) -> None:
        if name in waiting:
            script, parent = waiting.pop(name)
            if parent:
                number(parent.text)
            species[name] = len(tables.class_scripts)
            tables.class_scripts.append(script)

    for name in list(waiting):
        number(name)
    return species


def _property_offsets(classes: Mapping[str, ClassNames], tables: GameTables) -> list[int]:
    """This function returns the entries of vocab.994.

    A property that the game's classes lack gets the first place, where nothing will look for it.
    """
    offsets = []
    for class_name, names in _OFFSETS:
        properties = classes[class_name].properties if class_name in classes else []
        places = {tables.selector_name(selector): place for place, (selector, _) in enumerate(properties, NAME + 1)}
        offsets += [places.get(name, SPECIES) for name in names.split()]
    return offsets


def compile_into(
    resources: Mapping[Key, bytes],
    source: Source,
    forms: list[Form] | None = None,
    *,
    global_names: list[str] | None = None,
    class_aliases: Mapping[str, str] | None = None,
) -> bytes:
    """This function compiles one script for a compiled game, whose classes go by their `name` properties.

    `forms` may stand in for the source's own. `class_aliases` gives a second name to each of some classes.
    """
    classes = [described for key, data in resources.items() if key.kind == "script" for described in _classes_in(data)]
    by_name = {described.name: described for described in classes}
    by_name = {alias: by_name[name] for name, alias in (class_aliases or {}).items() if name in by_name} | by_name
    species = {name: described.species for name, described in by_name.items()}
    others = [
        PublicNames("classes", -1, {}, {}, species, by_name.__getitem__),
        PublicNames.of_sco("globals", ScriptNames(0, [], [], global_names or [])),
    ]
    compilation = Compilation(GameTables(lambda number: resources.get(Key("vocab", number))), Headers({}))
    compilation.add(source, forms, CONSTANTS)
    [script] = compilation.finish(everything_visible=others).scripts
    return script.data


def _classes_in(data: bytes) -> list[ClassNames]:
    """This function describes the classes of a compiled script.

    A class's strings lie in its own script, so a property that holds one is inherited as 0.
    """
    script = parse_script(data)
    texts = {at: text.decode("cp437") for block in script.all(Strings) for at, text in block.texts.items()}
    pointers = {at for block in script.all(Relocations) for at in block.offsets}
    classes = []
    for block in script.all(Class):
        values = [0 if block.address + 2 * index in pointers else value for index, value in enumerate(block.values)]
        properties = list(zip(block.selectors, values, strict=True))[NAME + 1 :]
        name = texts.get(block.values[NAME], "")
        classes.append(ClassNames(name, values[SPECIES], values[SUPERCLASS], properties, list(block.method_selectors)))
    return classes
