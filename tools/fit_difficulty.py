"""Fit the difficulty model to a CSV file of solving times, with the columns hand and seconds.

Prints the weights for cardlab/twentyfour/hardness.py, and how well the model ranks hands that it
was not fitted on.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares
from scipy.stats import spearmanr

from cardlab.twentyfour import all_trees, difficulty, hardness

Floats = NDArray[np.float64]
FOLDS = 10


class Model:
    """The formula in hardness.py, for many hands at once and for any weights."""

    def __init__(self, hands: list[tuple[int, ...]]) -> None:
        trees = [(i, tree) for i, hand in enumerate(hands) for tree in all_trees(hand)]
        self.owner = np.array([i for i, _ in trees])
        self.trees = np.array([list(hardness.tree_features(t).values()) for _, t in trees], float)
        self.hands = np.array([list(hardness.hand_features(h).values()) for h in hands], float)

    def log_seconds(self, weights: Floats) -> Floats:
        tree_weights, hand_weights, (floor, power) = np.split(weights, [self.trees.shape[1], -2])
        ease = np.bincount(self.owner, np.exp(-self.trees @ tree_weights))
        return np.asarray(np.log(floor + np.exp(self.hands @ hand_weights) / ease**power))

    def fit(self, observed: Floats, use: NDArray[np.bool_]) -> Floats:
        """Least squares on the logarithm, so that a few very slow hands do not decide the fit."""
        start = np.r_[np.zeros(self.trees.shape[1] + self.hands.shape[1]), 4, 0.5]
        return np.asarray(least_squares(lambda w: (self.log_seconds(w) - observed)[use], start).x)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    with parser.parse_args().file.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    hands = [tuple(sorted(map(int, row["hand"].split()))) for row in rows]
    observed = np.log([float(row["seconds"]) for row in rows])
    model = Model(hands)

    fold = np.random.default_rng(0).permutation(len(hands)) % FOLDS
    held_out = np.zeros(len(hands))
    for k in range(FOLDS):
        held_out[fold == k] = model.log_seconds(model.fit(observed, fold != k))[fold == k]

    weights = iter(model.fit(observed, fold >= 0).round(3).tolist())
    print("TREE_WEIGHTS =", {name: next(weights) for name in hardness.TREE_WEIGHTS})
    print("HAND_WEIGHTS =", {name: next(weights) for name in hardness.HAND_WEIGHTS})
    print(f"FLOOR, POWER = {next(weights)}, {next(weights)}")
    print(f"\nOn {len(hands)} hands, with {FOLDS}-fold cross-validation:")
    print(f"  rank correlation {spearmanr(held_out, observed).statistic:.3f}")
    print(f"  median error {np.expm1(np.median(abs(held_out - observed))):.0%}")
    shipped = spearmanr([difficulty(hand) for hand in hands], observed).statistic
    print(f"The weights now in the package: rank correlation {shipped:.3f}")


if __name__ == "__main__":
    main()
