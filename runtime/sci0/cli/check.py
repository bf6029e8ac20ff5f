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
@click.option("--report", type=options.FOLDER, metavar="DIR", help="Write DIR/index.html, with pictures and a map.")
@click.option("--ignore", multiple=True, metavar="RULE[:N,...]", help="Silence a rule, everywhere or for some numbers.")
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

    It checks every resource, or the pictures and scripts of these numbers. GAME/sci0.toml can silence rules, as
    --ignore does.

    \b
    Examples:
      sci0 check mygame --report report
      sci0 check mygame 20 21 --notes --ignore wall-gap:21
    """
    from sci0.checks import Checker
    from sci0.checks.findings import RULES, counted, gravest_first, listed
    from sci0.checks.report import Report, summary
    from sci0.checks.resources import check_resources, require_checkable
    from sci0.checks.silence import silence_of
    from sci0.formats.game import Game
    from sci0.formats.output import Output

    game = Game(path)
    require_checkable(game)
    silence = silence_of(game, ignore)
    wanted = [number for number in dict.fromkeys(numbers) if game.has("pic", number) or not game.has("script", number)]
    pictures = [game.resource("pic", number).key.number for number in wanted] if numbers else game.numbers("pic")
    checker = Checker(game, ego)
    found = [finding for number in options.progress(pictures, "Checking") for finding in checker.check_picture(number)]
    found += [finding for number in (() if numbers else game.numbers("view")) for finding in checker.check_view(number)]
    found += () if numbers else check_resources(game)
    scripts = [number for number in checker.scripts if number in numbers or not numbers]
    found += [finding for finding in checker.check_scripts() if finding.number in scripts] if scripts else ()
    findings = [finding for finding in found if not silence.covers(finding)]
    if report:
        ranked = sorted(findings, key=lambda finding: RULES.index(finding.rule))
        Report("check", checker.survey, ranked, pictures).write(Output(force, game.files), report)
    if as_json:
        click.echo("[" + ",".join(f"\n{json.dumps(finding.as_json())}" for finding in findings) + "\n]")
    else:
        shown = gravest_first(finding for finding in findings if notes or finding.severity != "note")
        hint = " (--notes lists them)" if len(shown) < len(findings) else ""
        silenced = f"; {len(found) - len(findings)} silenced" if len(findings) < len(found) else ""
        lines = [printable(str(finding)) for finding in shown]
        if not notes and (unused := [finding.number for finding in findings if finding.rule == "unused-room"]):
            lines.append(f"Nothing leads to {listed('room', unused, len(unused))}; faults there are notes.")
        what = f"{counted(len(scripts), 'script')}, " * bool(scripts) + counted(len(pictures), "picture")
        click.echo("\n".join([*lines, f"{what}: {summary(findings)}{hint}{silenced}"]))
    return int(any(finding.severity == "error" for finding in findings))
