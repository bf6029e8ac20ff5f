"""Sierra's text parser: `lexicon` and `syntax` make a tree of a sentence, and `specs` and `matching` answer Said."""
