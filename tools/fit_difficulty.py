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
        owners = []
        tree_rows = []
        for i, hand in enumerate(hands):
            for tree in all_trees(hand):
                owners.append(i)
                tree_rows.append(list(hardness.tree_features(tree).values()))
        hand_rows = [list(hardness.hand_features(hand).values()) for hand in hands]
        self.owner = np.array(owners)  # for each tree, which hand it belongs to
        self.trees = np.array(tree_rows, float)
        self.hands = np.array(hand_rows, float)

    def log_seconds(self, weights: Floats) -> Floats:
        tree_weights, hand_weights, (floor, power) = np.split(weights, [self.trees.shape[1], -2])
        ease = np.bincount(self.owner, np.exp(-self.trees @ tree_weights))
        seconds = floor + np.exp(self.hands @ hand_weights) / ease**power
        return np.asarray(np.log(seconds))

    def fit(self, observed: Floats, use: NDArray[np.bool_]) -> Floats:
        """Least squares on the logarithm, so that a few very slow hands do not decide the fit."""

        def residuals(weights: Floats) -> Floats:
            errors = self.log_seconds(weights) - observed
            return errors[use]

        features = self.trees.shape[1] + self.hands.shape[1]
        first_guess = [0.0] * features + [4, 0.5]  # the last two are the floor and the power
        return np.asarray(least_squares(residuals, first_guess).x)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    path = parser.parse_args().file
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    hands = [tuple(sorted(map(int, row["hand"].split()))) for row in rows]
    observed = np.log([float(row["seconds"]) for row in rows])
    model = Model(hands)

    fold = np.random.default_rng(0).permutation(len(hands)) % FOLDS
    held_out = np.zeros(len(hands))
    for k in range(FOLDS):
        predicted = model.log_seconds(model.fit(observed, use=fold != k))
        held_out[fold == k] = predicted[fold == k]

    fitted = model.fit(observed, use=np.full(len(hands), True))
    weights = iter(fitted.round(3).tolist())
    print("TREE_WEIGHTS =", {name: next(weights) for name in hardness.TREE_WEIGHTS})
    print("HAND_WEIGHTS =", {name: next(weights) for name in hardness.HAND_WEIGHTS})
    print("FLOOR =", next(weights))
    print("POWER =", next(weights))
    print(f"\nOn {len(hands)} hands, with {FOLDS}-fold cross-validation:")
    print(f"  rank correlation {spearmanr(held_out, observed).statistic:.3f}")
    print(f"  median error {np.expm1(np.median(abs(held_out - observed))):.0%}")
    shipped = spearmanr([difficulty(hand) for hand in hands], observed).statistic
    print(f"The weights now in the package: rank correlation {shipped:.3f}")


if __name__ == "__main__":
    main()
