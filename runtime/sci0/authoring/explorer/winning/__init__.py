"""This package plays a game from its start for points, with a player's actions alone.

The scripts say where points and items are given. `dependencies` says what each of those steps needs, and which other
steps can bring that about. The `agenda` goes back from each reward to what it still needs, until it comes to goals that
can be tried now. A `pursuit` tries one: it walks to the place, round any `hazards`, types the sentence and answers.

The `search` chooses what to try next by the moves' `prices`, travels there by the `room_graph` that it learns as it
goes, and keeps a play only if that got somewhere. Its best play becomes a `walkthrough`, and `dead_ends` tells when a
play has lost an item that points need. The `scorecard` tells the author which of the places that give points were
reached, and adds them up apart from their `alternatives`.
"""
