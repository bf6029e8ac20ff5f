"""The explorer is the coverage-guided fuzzer behind `sci0 explore`. It plays a game in search of failures.

The `harness` holds one running game, which it can rewind to a checkpoint. A test case is a few actions, such as a
sentence or a walk, to be played from a checkpoint. The `player` plays them, and then answers dialogs and sits through
cutscenes until the game is quiet again. All that was played goes into an input log, so whatever happens can be played
again from the end of the game's opening.

Each room has a `fuzzer`. It enters the room, and from then on works through its `goals`: the ways out of branches
that play has come to but has never taken. The script reader says what each goal needs, `requirements` puts that in
terms of variables, items, positions and input, and the `solver` makes one test case that meets them all. When a test
case runs new code and leaves the game in a new state, that state joins the fuzzer's `corpus`, and a later case starts
from whichever state is nearest to what it needs. With no goals left, a fuzzer plays the `inputs` that any room
suggests, such as a walk to each exit, and then random ones.

After each test case, the `oracles` say whether something has gone wrong. Each rule that `explore` reports is one
oracle, and a new rule goes in that package. What an oracle finds is one of the `failures`. `shrinking` cuts a failure's
input log down to the actions that it needs, and then plays it as a scene in a new game, to be sure of it.

A state that the solver has forced is kept from the oracles. What the game says in any state goes to `proofreading`.

A fuzzer is one `strategy` of play, and the search in `winning` is another. A `campaign` gives the strategies turns on
the process pool and gathers their `results`, and `output` writes the scenes.
Nothing here reads a clock or counts the cores, so the same seed and number of turns always give the same results.
"""
