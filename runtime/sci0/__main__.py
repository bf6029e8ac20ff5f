"""This module makes `python -m sci0` do the same as the `sci0` command."""

from sci0.cli import main

main()
