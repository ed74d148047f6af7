"""Section 5: sample-based testing with one-sided error."""
