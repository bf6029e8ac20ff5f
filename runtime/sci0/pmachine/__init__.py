"""A game's compiled scripts: the heap, the loader, objects, the interpreter and saved games."""
