"""This package is Sierra's text parser.

Parse looks each typed word up in the `lexicon`, and `syntax` then makes a tree of phrases of those words. Said compiles
its spec to a pattern and matches that against the tree, both in `specs`. `parser` has the two kernel calls.
"""
