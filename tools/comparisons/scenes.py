"""Play random scenes on Sierra's interpreter and on ours, and report where they differ."""

import logging
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from random import Random

import click

from sci0.authoring.runner.scene_test import SceneTest, stacked_png, store
from sci0.cli import options
from sci0.errors import Sci0Error
from sci0.formats.container import build_patch
from sci0.formats.game import Game
from sci0.language.reader import Source
from tools.generators.pictures import random_picture
from tools.generators.scenes import TOPICS
from tools.generators.scenes.drawing import PICTURES
from tools.recorder.base import Base
from tools.recorder.commands import base_option, run
from tools.recorder.recording import record

PROBE_GAME = Path(__file__).parents[2] / "tests" / "recordings" / "probe" / "game"


def compare(base: Path, keep: Path, case: tuple[str, int]) -> tuple[int, str]:
    """The number of snapshots, and the first difference. A case that differs is kept, for `sci0 test`."""
    logging.disable(logging.WARNING)
    (topic, seed), random = case, Random(str(case))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(PROBE_GAME, folder / "game")
        for number in PICTURES if topic == "pictures" else ():
            (folder / "game" / f"pic.{number}").write_bytes(build_patch(random_picture(random, quirks=True), "pic"))
        scene = folder / f"{topic}-{seed}.scene"
        scene.write_text(
            f"; Random, from `python -m tools.comparisons.scenes`: topic {topic}, seed {seed}.\n"
            + "\n".join(TOPICS[topic](random))
            + "\n"
        )
        count = 0
        try:
            recording = record(Source(scene.name, scene.read_text()), Game(folder / "game"), Base(base))
            count = len(recording.frames)
            store(
                scene.with_suffix(""),
                recording.expected,
                {label: stacked_png(list(frame)) for label, frame in recording.frames.items()},
            )
            failures = SceneTest(scene).run(keep / scene.stem)
        except Sci0Error as error:
            failures = [str(error)]
        if failures:
            shutil.copytree(folder, keep / scene.stem, dirs_exist_ok=True)
        return count, f"{scene.stem}: {failures[0]}" if failures else ""


@click.command(help=__doc__)
@click.argument("topics", nargs=-1, type=click.Choice(list(TOPICS)))
@base_option
@click.option("--seeds", type=(int, int), default=(0, 10), help="The first seed, and the one after the last.")
@click.option("--out", type=options.FOLDER, default="sci0-failures", help="For the cases that differ.")
def main(topics: tuple[str, ...], base: Path, seeds: tuple[int, int], out: Path) -> None:
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(partial(compare, base, out), product(topics or TOPICS, range(*seeds))))
    failures = [failure for _, failure in results if failure]
    snapshots = sum(count for count, _ in results)
    click.echo(
        "\n".join([*failures, f"{len(results) - len(failures)} of {len(results)} scenes match; {snapshots} snapshots"])
    )
    sys.exit(bool(failures))


if __name__ == "__main__":
    run(main)
