"""This package plays sounds as Sierra's interpreter and its AdLib driver, ADL.DRV, do.

`scheduler` decides which sound plays, `driver` reads its `track` on the right ticks and signals its cues, and `adlib`
turns its notes into writes to the card's registers. `player` plays a sound without a game, and `description` says what
a sound holds. Nothing here makes samples: the host gives the writes to an emulated chip.
"""
