"""The Reader: select windows, judge them, combine the judgements."""
