"""`sci0 check` runs the rules of `authoring/checks` on a game, and prints what they find."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sci0.cli import options
from sci0.errors import printable

if TYPE_CHECKING:
    from sci0.authoring.checks.findings import Finding


@click.command("check")
@click.argument("path", metavar="GAME", type=options.GAME)
@options.numbers
@click.option("--json", "as_json", is_flag=True, help="Print every finding, notes too, as a JSON list.")
@click.option("--notes", is_flag=True, help="List the notes, which are otherwise only counted.")
@click.option("--report", type=options.FOLDER, metavar="DIR", help="Write DIR/index.html, with pictures and a map.")
@click.option("--ignore", multiple=True, metavar="RULE[:N,...]", help="Silence a rule, everywhere or for some numbers.")
@click.option("--ego", type=options.NUMBER, metavar="VIEW", help="The ego's view, for testing walls. Default: a guess.")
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

    Without numbers, check reads every resource and also starts the game. With numbers, it reads only the pictures and
    scripts that have them. GAME/sci0.toml can silence rules, as --ignore does.

    \b
    Examples:
      sci0 check mygame --report report
      sci0 check mygame 20 21 --notes --ignore wall-gap:21
    """
    options.without_collections()  # what the script rules build lasts to the end
    from sci0.authoring.checks.annotations import annotations
    from sci0.authoring.checks.checker import Checker
    from sci0.authoring.checks.findings import RULES, summary
    from sci0.authoring.checks.resources import require_checkable
    from sci0.authoring.checks.silence import silence_of
    from sci0.authoring.checks.startup import without_repeats
    from sci0.authoring.pool import cores, map_in_order
    from sci0.formats.game import Game
    from sci0.phrasing import counted

    game = Game(path)
    require_checkable(game)
    silence = silence_of(game, ignore)
    checker = Checker(game, ego, shows_notes=notes or as_json or bool(report))
    plan = checker.plan(numbers)
    results = map_in_order(checker.run, plan.tasks, cores())
    progress = options.progress(plan.tasks, "Checking")
    found = checker.combine(plan, (result for _, result in zip(progress, results, strict=True)))
    findings = without_repeats([finding for finding in found if not silence.covers(finding)])
    silenced = sum(map(silence.covers, found))

    page = None
    if report:
        from sci0.authoring.checks.report import Report
        from sci0.formats.output import Output

        ranked = sorted(findings, key=lambda finding: RULES.index(finding.rule))
        page = Report("check", checker.survey, ranked, plan.pictures).write(Output(force, game.files), report)

    if as_json:
        click.echo("[" + ",".join(f"\n{json.dumps(finding.as_json())}" for finding in findings) + "\n]")
    else:
        _list_findings(findings, notes)
        closing = f"{counted(len(plan.pictures), 'picture')}: {summary(findings)}"
        if plan.scripts:
            closing = f"{counted(len(plan.scripts), 'script')}, {closing}"
        if not notes and any(finding.severity == "note" for finding in findings):
            closing += " (--notes lists them)"
        if silenced:
            closing += f"; {silenced} silenced"
        click.echo(closing)
    for annotation in annotations((finding for finding in findings if notes or finding.severity != "note"), path):
        click.echo(annotation, err=as_json)
    if page:
        click.echo(printable(f"The report is in {page}"), err=as_json)
    return 1 if any(finding.severity == "error" for finding in findings) else 0


def _list_findings(findings: "list[Finding]", with_notes: bool) -> None:
    """This function prints a line for each finding. Without the notes, one line still names the unused rooms."""
    from sci0.authoring.checks.findings import gravest_first
    from sci0.phrasing import listed

    lines = [str(finding) for finding in gravest_first(findings) if with_notes or finding.severity != "note"]
    unused = [finding.number for finding in findings if finding.rule == "unused-room"]
    if unused and not with_notes:
        lines.append(f"Nothing leads to {listed('room', unused, len(unused))}; faults there are notes.")
    if lines:
        click.echo("\n".join(map(printable, lines)))
