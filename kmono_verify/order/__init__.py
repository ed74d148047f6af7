"""Finite orders, and the exact theory of k-monotone functions on them."""

lazy from .domains import Cube as Cube
lazy from .domains import Domain as Domain
lazy from .domains import Grid as Grid
lazy from .domains import Poset as Poset
lazy from .enumeration import all_functions as all_functions
lazy from .enumeration import boolean_orbits as boolean_orbits
lazy from .enumeration import count_by_alternation as count_by_alternation
lazy from .enumeration import count_k_monotone as count_k_monotone
lazy from .enumeration import k_monotone_functions as k_monotone_functions
lazy from .generation import random_k_monotone as random_k_monotone
lazy from .nearest import Distance as Distance
lazy from .nearest import batch_distance as batch_distance
lazy from .nearest import distance as distance
lazy from .recognition import alternating_chain as alternating_chain
lazy from .recognition import alternation as alternation
lazy from .recognition import batch_alternation as batch_alternation
lazy from .recognition import is_k_monotone as is_k_monotone
lazy from .routing import Routing as Routing
lazy from .routing import level_paths as level_paths
lazy from .routing import route as route

__all__ = [name for name in dir() if name[0].isalpha()]
