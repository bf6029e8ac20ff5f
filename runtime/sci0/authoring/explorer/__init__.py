"""The explorer is the coverage-guided fuzzer behind `sci0 explore`. It plays a game in search of failures.

The `harness` holds one running game, which it can rewind to a checkpoint. A test case is a few actions, such as a
sentence or a walk, to be played from a checkpoint. The `player` plays them, and then answers dialogs and sits through
cutscenes until the game is quiet again. All that was played goes into an input log, so whatever happens can be played
again from the end of the game's opening.

Each room has a `fuzzer`, and one more starts at the opening and does only what a player can do. A fuzzer begins with
the `inputs` that a room suggests: a sentence for each Said spec, a walk to each exit, and so on. When a test case runs
new code and leaves the game in a new state, that state joins the fuzzer's `corpus`, and later test cases start from it.
When a test case meets a branch that has gone only one way, the `mutators` read what the branch tests, and make test
cases that should send it the other way. With nothing else to try, a fuzzer plays random inputs.

After each test case, the `oracles` say whether something has gone wrong. Each rule that `explore` reports is one
oracle, and a new rule goes in `oracles.py`. What an oracle finds is one of the `failures`. `shrinking` cuts a failure's
input log down to the actions that it needs, and then plays it as a scene in a new game, to be sure of it.

A `campaign` gives the fuzzers turns on the process pool and gathers their `results`, and `output` writes the scenes.
Nothing here reads a clock or counts the cores, so the same seed and number of turns always give the same results.
"""
