"""How the judge and the ranker are trained."""
