"""This package plays a game from its start for points, with a player's actions alone.

The scripts say where points and items are given, and `analysis.ways` says what must be true on the way there.
`evaluation` works out whether that is true in the running game, and where the ego would have to stand. The `agenda`
then goes back from each reward to what it still needs, until it comes to goals that can be tried now. A `pursuit` tries
one: it walks to the place, types the sentence and answers the dialogs.

The `search` chooses what to try next, travels there by the `room_graph` that it learns as it goes, and keeps a play
only if that got somewhere. Its best play becomes a `walkthrough`. The `scorecard` tells the author which of the places
that give points were reached, and `dead_ends` tells when points need an item that is gone for good.
"""
