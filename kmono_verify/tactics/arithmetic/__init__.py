"""The prover for quantifier-free goals about numbers."""
