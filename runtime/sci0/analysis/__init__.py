"""This package reads a game's compiled scripts without running them. It needs no sources and no .sco files.

Each module builds on those before it:

- `values` has the types: the objects of a script, what is known of a value, and the steps that a routine takes.
- `reader` turns one routine's instructions into those steps. Its first paragraphs explain the method.
- `program` finds the objects and routines of each script, when they are first asked for.
- `conventions` is the one place for what we assume of a game's classes, such as which global holds the room's number.
- `effects` and `flow` look across routines: through calls of small procedures, and through variables.
- `changes` sees through the procedures that wrap a change, and `rewards` lists the changes to the score and the items.
- `ways` works out what must be true for a step to be taken, and which steps set each variable.
- `survey` reads the whole game, to find its exits and the code that nothing uses.
- `wording` and `disassembly` show Said specs and scripts as text, and `spec_errors` explains a refused spec.
- `sources` leads from an offset to one of the `locations` in the author's source, if the game has its sources. It
  builds on `source_outline`, which skims a source, and on `source_matching`, which pairs it with the compiled script.

A running game uses `program` and `conventions`, which read only the few scripts that a question needs.
"""
