import os

import pytest
from hypothesis import HealthCheck, settings

import vkfuse as vf

settings.register_profile(
    "seeded",
    max_examples=int(os.environ.get("VKFUSE_EXAMPLES", "30")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# These need PyTorch and downloads. ./dev models runs them.
collect_ignore = ["pytorch"]


@pytest.fixture(scope="session")
def reference():
    return vf.Device("reference")
