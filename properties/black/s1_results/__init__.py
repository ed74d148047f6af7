"""Section 1: the main results."""
