"""This package has the rules of `sci0 check` that read a game's scripts.

A rule is a function that takes a survey of the game (`sci0.analysis.survey`) and yields a `ScriptFinding` for each
mistake. To add one:

1. Write the function in a module of its own here. `missing_loops.py` is a short one to copy.
2. Add it to `RULE_FUNCTIONS` in `rules.py`, and its name to `SCRIPT_RULES` in `../findings.py`.
3. Plant the mistake in `tests/authoring/checks/test_script_rules.py`, and give the rule a section in `docs/checks.md`.

A rule says nothing where it cannot know. It need not ask whether the code is ever used, because `rules.py` turns each
finding in unused code into a note.
"""
