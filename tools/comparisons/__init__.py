"""Each tool here gives the same input to Sierra's interpreter and to ours, and reports where they differ."""
