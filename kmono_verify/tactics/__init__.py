"""Untrusted proof search. A tactic can fail, but can give a `Theorem` only through the rules."""
