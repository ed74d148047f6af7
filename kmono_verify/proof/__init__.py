"""`prove`: decides an inequality or an identity that is written in sympy, through the core."""

lazy from .prover import ProofResult as ProofResult
lazy from .prover import prove as prove

__all__ = [name for name in dir() if name[0].isalpha()]
