"""What claims talk about: functions, their measurements, and spaces and draws of them."""

lazy from .diagrams import Diagram as Diagram
lazy from .diagrams import hasse_diagram as hasse_diagram
lazy from .draws import random_cube_functions as random_cube_functions
lazy from .draws import random_grid_functions as random_grid_functions
lazy from .draws import random_k_monotone_functions as random_k_monotone_functions
lazy from .draws import random_poset_functions as random_poset_functions
lazy from .fourier_measures import coefficients as coefficients
lazy from .fourier_measures import covariance as covariance
lazy from .fourier_measures import degree as degree
lazy from .fourier_measures import greatest_influence as greatest_influence
lazy from .fourier_measures import influences as influences
lazy from .fourier_measures import least_influence as least_influence
lazy from .fourier_measures import mean as mean
lazy from .fourier_measures import mean_square as mean_square
lazy from .fourier_measures import projection_norm as projection_norm
lazy from .fourier_measures import sup_norm as sup_norm
lazy from .fourier_measures import total_influence as total_influence
lazy from .fourier_measures import variance as variance
lazy from .fourier_measures import weight_above as weight_above
lazy from .fourier_measures import weight_by_level as weight_by_level
lazy from .functions import MAX_LITERAL_POINTS as MAX_LITERAL_POINTS
lazy from .functions import Function as Function
lazy from .kinds import BooleanFunction as BooleanFunction
lazy from .kinds import CubeFunction as CubeFunction
lazy from .kinds import GridFunction as GridFunction
lazy from .kinds import MonotoneFunction as MonotoneFunction
lazy from .kinds import PosetFunction as PosetFunction
lazy from .kinds import SignFunction as SignFunction
lazy from .order_measures import alternation as alternation
lazy from .order_measures import changes as changes
lazy from .order_measures import distance as distance
lazy from .order_measures import is_alternating_chain as is_alternating_chain
lazy from .order_measures import is_k_monotone as is_k_monotone
lazy from .points import PointIndex as PointIndex
lazy from .points import build_function as build_function
lazy from .points import flip_bit as flip_bit
lazy from .points import get_bit as get_bit
lazy from .spaces import boolean_functions as boolean_functions
lazy from .spaces import cube_functions as cube_functions
lazy from .spaces import grid_functions as grid_functions
lazy from .spaces import sign_functions as sign_functions
lazy from .spectrum_measures import coefficient_magnitudes as coefficient_magnitudes

__all__ = [name for name in dir() if not name.startswith("_")]
