"""These are the tools for authors. They are built on the engine, which needs none of them."""
