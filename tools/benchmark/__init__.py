"""Times every command and the Python interface, and the peers where they are installed."""
