"""The trusted core: all that a reader must believe for `proved`, beside z3, Arb and the formula.

The logic is classical, simply typed and total. `rules.py` alone constructs a `Theorem`.
"""
