"""Reading compiled scripts without running them, and the rules that do."""
