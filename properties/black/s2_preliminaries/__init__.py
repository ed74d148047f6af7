"""Section 2: preliminaries on k-monotonicity."""
