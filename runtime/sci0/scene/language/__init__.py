"""This package compiles and runs scenes.

`sci0.language.reader` turns the text into forms, and `includes.py` puts other scenes in their places. `declarations.py`
collects the names, `compiler.py` emits the instructions of `code.py`, and `machine.py` runs those.
"""
