"""How the rewriter is trained."""
