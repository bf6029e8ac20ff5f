"""`sci0 explore`: playing every room in search of failures. docs/explore.md says how."""
