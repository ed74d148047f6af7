"""Section 3: the lower bound for sample-based testers."""
