import faulthandler
import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],  # the first example compiles kernels
)
settings.load_profile("seeded")

TEST_TIMEOUT = 900
_STDERR = pytest.StashKey[int]()


def pytest_configure(config):
    config.addinivalue_line("kmono_ignore", "tests/**")  # these claims are test data
    config.stash[_STDERR] = os.dup(2)  # output capture replaces descriptor 2 during a test


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """End the session, with the stack of every thread, if a test or its fixtures block."""
    faulthandler.dump_traceback_later(TEST_TIMEOUT, exit=True, file=item.config.stash[_STDERR])
    try:
        return (yield)
    finally:
        faulthandler.cancel_dump_traceback_later()
