"""Make a shuffle repeatable although it draws from a global generator, and not from `rng`."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy

import numpy as np
from numpy.random import Generator


@contextmanager
def globals_seeded_from(rng: Generator) -> Iterator[None]:
    """Seed Python's and numpy's global generators for a while, and then put them back."""
    python_state = random.getstate()
    numpy_state = np.random.get_state(legacy=False)  # noqa: NPY002
    rng_state = str(rng.bit_generator.state)
    # Draw from a copy, so that a shuffle which does use `rng` gets all of its draws.
    python_seed, numpy_seed = deepcopy(rng).integers(2**32, size=(2, 4)).tolist()
    random.seed(str(python_seed))
    np.random.seed(numpy_seed)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
        if str(rng.bit_generator.state) == rng_state:
            rng.random()  # or a second audit with this generator would repeat the first
