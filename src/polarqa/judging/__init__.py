"""The judge, which reads one passage or one reply."""
