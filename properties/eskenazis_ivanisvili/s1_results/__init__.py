"""Section 1: the results."""
