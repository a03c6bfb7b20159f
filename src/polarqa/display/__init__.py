"""Answers for people to read: in a terminal and on a page."""
