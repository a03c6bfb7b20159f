"""The rewriter: parse, constraints, flags, decoding, checks."""
