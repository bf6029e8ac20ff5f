import json
from functools import partial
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
    options.without_collections()  # what the script rules build lasts to the end
    from sci0.authoring.checks import Checker, Part
    from sci0.authoring.checks.findings import RULES, gravest_first
    from sci0.authoring.checks.report import Report, summary
    from sci0.authoring.checks.resources import require_checkable
    from sci0.authoring.checks.silence import silence_of
    from sci0.authoring.workers import cores, in_order
    from sci0.formats.game import Game
    from sci0.formats.output import Output
    from sci0.phrasing import counted, listed

    game = Game(path)
    require_checkable(game)
    silence = silence_of(game, ignore)
    wanted = [number for number in dict.fromkeys(numbers) if game.has("pic", number) or not game.has("script", number)]
    pictures = [game.resource("pic", number).key.number for number in wanted] if numbers else game.numbers("pic")
    checker = Checker(game, ego)
    scripts = [number for number in checker.scripts if number in numbers or not numbers]
    parts: list[Part] = [partial(Checker.check_picture, number=number) for number in pictures]
    parts += [] if numbers else [Checker.check_resources]
    parts += [partial(Checker.check_scripts, only=scripts)] if scripts else []
    longest_first = in_order(checker.do, parts[::-1], cores())
    results = [result for _, result in zip(options.progress(parts, "Checking"), longest_first, strict=True)]
    found = [finding for result in reversed(results) for finding in result]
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
