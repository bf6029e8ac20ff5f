"""This tool plays random scenes on Sierra's interpreter and on ours, and reports where they differ."""

import logging
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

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


class SceneComparison(NamedTuple):
    """A SceneComparison is the result for one random scene. `difference` is empty if the interpreters agree."""

    snapshots: int
    difference: str


def _write_case(folder: Path, topic: str, seed: int) -> Path:
    """This function writes a random scene and its game into a folder, and returns the scene's path."""
    random = Random(str((topic, seed)))
    game = shutil.copytree(PROBE_GAME, folder / "game")
    if topic == "pictures":
        for number in PICTURES:
            (game / f"pic.{number}").write_bytes(build_patch(random_picture(random, quirks=True), "pic"))
    heading = f"; Random, from `python -m tools.comparisons.scenes`: topic {topic}, seed {seed}."
    scene = folder / f"{topic}-{seed}.scene"
    scene.write_text("\n".join([heading, *TOPICS[topic](random)]) + "\n")
    return scene


def compare(base: Path, out: Path, case: tuple[str, int]) -> SceneComparison:
    """This function compares the scene of a topic and a seed. One that differs is kept in `out`, for `sci0 test`."""
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scene = _write_case(folder, *case)
        snapshots = 0
        try:
            recording = record(Source(scene.name, scene.read_text()), Game(folder / "game"), Base(base))
            snapshots = len(recording.frames)
            images = {label: stacked_png(list(frame)) for label, frame in recording.frames.items()}
            store(scene.with_suffix(""), recording.expected, images)
            failures = SceneTest(scene).run(out / scene.stem)
        except Sci0Error as error:
            failures = [str(error)]
        if not failures:
            return SceneComparison(snapshots, "")
        shutil.copytree(folder, out / scene.stem, dirs_exist_ok=True)
        return SceneComparison(snapshots, f"{scene.stem}: {failures[0]}")


@click.command(help=__doc__)
@click.argument("topics", nargs=-1, type=click.Choice(list(TOPICS)))
@base_option
@click.option("--seeds", type=(int, int), default=(0, 10), help="The first seed, and the one after the last.")
@click.option("--out", type=options.FOLDER, default="sci0-failures", help="The folder for the scenes that differ.")
def main(topics: tuple[str, ...], base: Path, seeds: tuple[int, int], out: Path) -> None:
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(partial(compare, base, out), product(topics or TOPICS, range(*seeds))))
    differences = [result.difference for result in results if result.difference]
    for difference in differences:
        click.echo(difference)
    snapshots = sum(result.snapshots for result in results)
    click.echo(f"{len(results) - len(differences)} of {len(results)} scenes match; {snapshots} snapshots")
    sys.exit(1 if differences else 0)


if __name__ == "__main__":
    run(main)
