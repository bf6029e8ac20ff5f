"""The scene language: reader, compiler, machine, script classes and library, and the engine that runs them."""
