import json
from pathlib import Path

import click

from sci0.cli import options
from sci0.errors import printable


@click.command("check")
@click.argument("path", metavar="GAME", type=options.FOLDER)
@options.numbers
@click.option("--json", "as_json", is_flag=True, help="Print every finding, notes too, as a JSON list.")
@click.option("--notes", is_flag=True, help="List the notes, which are otherwise only counted.")
@click.option("--report", type=options.FOLDER, metavar="DIR", help="Write DIR/index.html, with every room.")
@click.option(
    "--ignore", multiple=True, metavar="RULE[:N,...]", help="Silence a rule, everywhere or for some pictures."
)
@click.option("--ego", type=options.NUMBER, metavar="VIEW", help="The hero that walls must hold. Default: a guess.")
@options.force
def command(
    path: Path,
    numbers: tuple[int, ...],
    as_json: bool,
    notes: bool,
    report: Path | None,
    ignore: tuple[str, ...],
    ego: int | None,
    force: bool,
) -> int:
    """Find what will go wrong in Sierra's interpreter. An error exits 1.

    Without numbers it checks every resource. GAME/sci0.toml can silence rules, as --ignore does.

    \b
    Examples:
      sci0 check mygame --report report
      sci0 check mygame 20 21 --notes --ignore wall-gap:21
    """
    from sci0.checks import Checker
    from sci0.checks.findings import counted
    from sci0.checks.report import Report, summary
    from sci0.checks.resources import check_resources, require_checkable
    from sci0.checks.scripts.survey import Survey
    from sci0.checks.silence import silence_of
    from sci0.formats.game import Game
    from sci0.formats.output import Output

    game = Game(path)
    require_checkable(game)
    silence = silence_of(game, ignore)
    pictures = [game.resource("pic", number).key.number for number in dict.fromkeys(numbers)] or game.numbers("pic")
    checker = Checker(game, ego)
    found = [finding for number in options.progress(pictures, "Checking") for finding in checker.check_picture(number)]
    found += [finding for number in (() if numbers else game.numbers("view")) for finding in checker.check_view(number)]
    found += () if numbers else check_resources(game)
    findings = [finding for finding in found if not silence.covers(finding)]
    if report:
        Report("check", Survey(game), findings, pictures).write(Output(force, game.files), report)
    if as_json:
        click.echo("[" + ",".join(f"\n{json.dumps(finding.as_json())}" for finding in findings) + "\n]")
    else:
        listed = [finding for finding in findings if notes or finding.severity != "note"]
        hint = " (--notes lists them)" if len(listed) < len(findings) else ""
        silenced = f"; {len(found) - len(findings)} silenced" if len(findings) < len(found) else ""
        closing = f"{counted(len(pictures), 'picture')}: {summary(findings)}{hint}{silenced}"
        click.echo("\n".join([*(printable(str(finding)) for finding in listed), closing]))
    return int(any(finding.severity == "error" for finding in findings))
