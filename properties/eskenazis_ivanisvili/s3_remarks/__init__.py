"""Section 3: Fourier growth, rounding to signs, and the lower bound."""
