"""This package is `sci0 check`, which finds what will go wrong when Sierra's interpreter runs a game.

A rule is a function that yields findings. Rules are grouped by what they read:

    pictures/      one picture, as it is drawn
    views.py       one view
    sounds.py      one sound
    resources.py   whether each resource can be read at all
    scripts/       the compiled scripts, without running them
    startup.py     the running game, from its start until the ego is in play

To add a rule:

1. Add its name to one of the lists of rules in `findings.py`.
2. Write its function in the place that the table above gives.
3. Call the function from the method of `Checker`, in `checker.py`, for that kind of resource. A rule for scripts is
   called from `scripts/rules.py` instead.
4. Give it a section in `docs/checks.md`, and test it on one resource that has the fault and one that does not.

After the rules have run, `unused.py` lowers some warnings to notes, and `silence.py` drops what the author has
silenced. `report.py` turns the findings into an HTML page, for `sci0 explore` and `sci0 test --coverage` as well.
"""
