"""These are the rules of `sci0 check` for pictures. Each takes a `TracedPicture` and yields findings."""
