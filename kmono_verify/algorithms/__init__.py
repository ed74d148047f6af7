"""Reference learners and testers that take plain samples."""

lazy from .coupon import CouponCollectingLearner as CouponCollectingLearner
lazy from .downsampling import Downsampler as Downsampler
lazy from .learner import Learner as Learner
lazy from .low_degree import HypercubeMappingLearner as HypercubeMappingLearner
lazy from .low_degree import LowDegreeClassifier as LowDegreeClassifier
lazy from .low_degree import LowDegreeRegressor as LowDegreeRegressor
lazy from .one_sided import OneSidedResult as OneSidedResult
lazy from .one_sided import one_sided_sample_size as one_sided_sample_size
lazy from .one_sided import one_sided_test as one_sided_test
lazy from .one_sided import one_sided_test_on as one_sided_test_on
lazy from .oracles import ExampleOracle as ExampleOracle
lazy from .oracles import Mixture as Mixture
lazy from .product_spaces import ProductSpaceLearner as ProductSpaceLearner
lazy from .proper import KMonotoneClassifier as KMonotoneClassifier
lazy from .proper import KMonotoneRegressor as KMonotoneRegressor
lazy from .statistical_queries import StatisticalQueryLearner as StatisticalQueryLearner
lazy from .statistical_queries import StatisticalQueryOracle as StatisticalQueryOracle
lazy from .testing_by_learning import LearningTestResult as LearningTestResult
lazy from .testing_by_learning import test_by_learning as test_by_learning
lazy from .testing_by_learning import test_by_learning_on as test_by_learning_on
lazy from .thresholding import ThresholdingClassifier as ThresholdingClassifier
lazy from .thresholding import ThresholdingRegressor as ThresholdingRegressor
lazy from .thresholding import bohnenblust_hille_bound as bohnenblust_hille_bound
lazy from .thresholds import ThresholdLearner as ThresholdLearner

__all__ = [name for name in dir() if name[0].isalpha()]
