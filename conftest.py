import os

import pytest
from hypothesis import settings

# A progress bar shows only on a slow machine, which would make a lesson's output differ there.
os.environ["TQDM_DISABLE"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker(pytest.mark.slow)
