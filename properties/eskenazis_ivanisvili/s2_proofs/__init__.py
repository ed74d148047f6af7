"""Section 2: the proof of Theorem 2, equation by equation."""
