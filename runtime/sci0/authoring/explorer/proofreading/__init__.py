"""Proofreading shows an author what each room answers, since no oracle can know that an answer is wrong.

Each room's fuzzer has a `proofreader`, which turns test cases into `exchanges`: what the player did, and the texts that
the game then showed. When such a text describes the room, the proofreader finds the things that it `mentions`, and has
the fuzzer look at each. After the run, a `sheet` sorts one room's exchanges for reading, and `pages` writes it as HTML.
"""
