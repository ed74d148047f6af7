"""Small spaces and functions, on which the library's claims and their false neighbours run."""

from fractions import Fraction

import kmono_verify as kv

SPACES = [frozenset({0}), frozenset({0, 1, 2})]
INDEX_SETS = [frozenset({0}), frozenset({0, 1})]
WEIGHTS = [kv.CyclicFunction((1,)), kv.CyclicFunction((1, 0, 6))]
FUNCTIONS = [kv.CyclicFunction(each) for each in ((1,), (2, 0, Fraction(1, 3)), (1, 3, -2))]
EVENTS = [kv.CyclicFunction(each) for each in ((True, False, False), (True, True, False))]
