"""These are the rules of `sci0 check` for pictures and views."""
