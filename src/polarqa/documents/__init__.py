"""Files to text, and text to sentences and windows."""
