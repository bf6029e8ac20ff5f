"""This package is `sci0 explore --against`. It plays two builds of a game alike, and reports what a player notices.

It begins without playing. An `alignment` pairs the instructions and variables of the two builds, whatever a recompile
has done to their numbers. What is left over are the `edits`, which `script_edits` and `resource_edits` list, each with
the `rooms` in which it may show.

In each such room, a `strategy` aims the explorer's fuzzer at the edits. It puts each input log that has run an edit to
one of the `trials`: the two `builds` play it with the same luck, and make a `recording` of every move. `noticing`
compares those recordings, and sets timing aside. A difference is blamed on the edits that took part in its move, so
play that has come near no edit is never reported.

A difference that holds up is shrunk, and becomes one of the `divergences`. The `campaign` keeps one for each cause, and
hands them to the explorer's own output. The `outcomes` say what came of all the other edits.
"""
