"""The scene language: the reader makes forms, the compiler instructions, and the machine runs them."""
