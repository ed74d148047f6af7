"""Appendices A to C: learning with noise, deferred proofs, and testing by learning."""
