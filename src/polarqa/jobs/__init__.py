"""Questions in bulk, from a file to a file."""
