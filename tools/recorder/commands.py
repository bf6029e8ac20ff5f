"""This module holds what the commands that use Sierra's interpreter have in common."""

import sys

import click

from sci0.cli import options
from sci0.errors import Sci0Error

base_option = click.option(
    "--base", required=True, type=options.FOLDER, help="A folder with SCIV.EXE 0.000.685 and its template game."
)


def run(command: click.Command) -> None:
    """This function runs a command, and reports bad input in one line, as `sci0` does."""
    try:
        command()
    except Sci0Error as error:
        click.echo(error.report(), err=True)
        sys.exit(error.exit_code)
