import gc
import os

import pytest
from hypothesis import settings

pytest_plugins = ["tests.lessons.as_a_reader"]

# The tests already run on every core, so threads inside numpy would only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Containers often set this. Each of the many kernels would then compile scipy afresh.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    gc.freeze()  # or the collector would go through all the libraries and tests, again and again
