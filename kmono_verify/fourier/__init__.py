"""The Fourier transform on the cube, and the measures that are read from it."""

lazy from .batch import batch_projection_norms as batch_projection_norms
lazy from .batch import batch_total_influence as batch_total_influence
lazy from .batch import batch_walsh_sums as batch_walsh_sums
lazy from .batch import batch_weight_by_level as batch_weight_by_level
lazy from .empirical import CoefficientBlock as CoefficientBlock
lazy from .empirical import coefficient_blocks as coefficient_blocks
lazy from .empirical import empirical_coefficients as empirical_coefficients
lazy from .empirical import evaluate_expansion as evaluate_expansion
lazy from .extremal import CertifiedRatio as CertifiedRatio
lazy from .extremal import bohnenblust_hille_ratio as bohnenblust_hille_ratio
lazy from .extremal import certify_ratio as certify_ratio
lazy from .extremal import largest_ratio as largest_ratio
lazy from .extremal_search import search_extremiser as search_extremiser
lazy from .polynomials import WalshPolynomial as WalshPolynomial
lazy from .polytope import vertex_tables as vertex_tables
lazy from .spectrum import degree as degree
lazy from .spectrum import influences as influences
lazy from .spectrum import level_parts as level_parts
lazy from .spectrum import total_influence as total_influence
lazy from .spectrum import weight_by_level as weight_by_level
lazy from .subsets import count_sets as count_sets
lazy from .symmetric import LargestProjection as LargestProjection
lazy from .symmetric import largest_projection as largest_projection
lazy from .transform import fourier_transform as fourier_transform
lazy from .transform import inverse_fourier_transform as inverse_fourier_transform
lazy from .transform import walsh_sums as walsh_sums

__all__ = [name for name in dir() if name[0].isalpha()]
