"""Named functions on the cube. The Hypothesis strategies are in `strategies`."""

lazy from . import strategies as strategies
lazy from .bounded import random_address as random_address
lazy from .bounded import random_chebyshev as random_chebyshev
lazy from .bounded import random_decision_tree as random_decision_tree
lazy from .bounded import random_vertex as random_vertex
lazy from .named import address as address
lazy from .named import and_function as and_function
lazy from .named import dictator as dictator
lazy from .named import majority as majority
lazy from .named import middle_zigzag as middle_zigzag
lazy from .named import or_function as or_function
lazy from .named import parity as parity
lazy from .named import threshold as threshold
lazy from .named import tribes as tribes
lazy from .named import weight as weight
lazy from .named import weight_mod as weight_mod
lazy from .talagrand import TalagrandDraw as TalagrandDraw
lazy from .talagrand import TalagrandParameters as TalagrandParameters
lazy from .talagrand import TalagrandShape as TalagrandShape
lazy from .talagrand import talagrand_no as talagrand_no
lazy from .talagrand import talagrand_table as talagrand_table
lazy from .talagrand import talagrand_yes as talagrand_yes
lazy from .talagrand_closed_forms import TalagrandChances as TalagrandChances
lazy from .talagrand_closed_forms import talagrand_chances as talagrand_chances
lazy from .talagrand_oracle import TalagrandOracle as TalagrandOracle

__all__ = [name for name in dir() if name[0].isalpha()]
