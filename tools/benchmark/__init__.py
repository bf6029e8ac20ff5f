"""The benchmark times every command and the Python interface, and other SCI0 programs where they are installed."""
