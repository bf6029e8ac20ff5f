"""This tool compiles each GAME's sources, and compares the result with the scripts that SCI Companion compiled."""

from pathlib import Path

import click

from sci0.cli import options
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.sco import SCO
from sci0.language.compiler import Compiler
from sci0.language.source_files import is_studio_syntax, read_source
from tools.recorder.commands import run


def _difference(compiler: Compiler, number: int, source: Path) -> str:
    """This function says how a compiled source differs from the game's script and .sco file, if it does."""
    try:
        output = compiler.compile(source)
    except Sci0Error as error:
        return str(error)
    game = compiler.game
    if output.number != number:
        return f"it is script {output.number}"
    if differing := [
        str(key) for key, data in output.resources.items() if not game.has(*key) or game.read(*key) != data
    ]:
        return f"{', '.join(differing)} would change"
    sco = compiler.files.find(f"{source.stem}.sco")
    return "its .sco file would change" if sco and sco.read_bytes() != SCO.build(output.names) else ""


@click.command(help=__doc__)
@click.argument("games", metavar="GAME...", nargs=-1, required=True, type=options.GAME)
def main(games: tuple[Path, ...]) -> None:
    for folder in games:
        compiler = Compiler(Game(folder))
        numbers = compiler.game.numbers("script")
        sources = {number: source for number in numbers if (source := compiler.files.source_of(number))}
        sources = {number: source for number, source in sources.items() if not is_studio_syntax(read_source(source))}
        same = 0
        for number, source in sources.items():
            if difference := _difference(compiler, number, source):
                print(f"{source}: {difference}")
            else:
                same += 1
        print(f"{folder}: {len(numbers)} scripts, {len(sources)} with a source in Sierra's syntax, {same} the same")


run(main)
