"""Bytes and text to typed values and back: the Construct grammars and the game folder."""
