"""Test loss of boostbin, LightGBM and XGBoost under the less common objectives, at equal settings.

DATA holds the sets, as for `accuracy`. Every learner's predictions are scored by the same outside
code. The ranking sets are small, so there each learner runs under several seeds, with 80% of the
columns in each tree, and the mean and standard deviation are shown.
"""

import argparse
import statistics
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import xgboost
from sklearn import metrics

import datasets
import tables
from datasets import DataSet
from harness import common_parser, names, record
from tables import Array, Rows

TWEEDIE_POWER = 1.5
# Each objective's name in LightGBM and in XGBoost.
PEER_NAMES = {
    "lambdarank": ("lambdarank", "rank:ndcg"),
    "tweedie": ("tweedie", "reg:tweedie"),
    "poisson": ("poisson", "count:poisson"),
    "gamma": ("gamma", "reg:gamma"),
    "quantile": ("quantile", "reg:quantileerror"),
    "absolute": ("l1", "reg:absoluteerror"),
    "cox": ("", "survival:cox"),
}
# The power of the mean in the variance, for the objectives with a log link.
POWERS = {"poisson": 1, "tweedie": TWEEDIE_POWER, "gamma": 2}


@dataclass(frozen=True)
class Case:
    objective: str
    set_name: str
    quantile: float = 0.5


CASES = (
    Case("lambdarank", "mq2008-part"),
    Case("lambdarank", "rank-sample"),
    Case("tweedie", "motor-claim-cost"),
    Case("poisson", "car-claims"),
    Case("gamma", "california"),
    Case("quantile", "california", 0.1),
    Case("quantile", "california", 0.9),
    Case("absolute", "california"),
    Case("cox", "flchain"),
)


def ndcg_at_10(test: Rows, scores: Array) -> float:
    queries = np.asarray(test.queries)
    values = []
    for query in np.unique(queries):
        gains, ranked = 2 ** test.labels[queries == query] - 1, scores[queries == query]
        rankable = gains.any() and len(gains) > 1
        values.append(metrics.ndcg_score([gains], [ranked], k=10) if rankable else 1)
    return float(np.mean(values))


def cox_loss(test: Rows, risks: Array) -> float:
    seen = np.flatnonzero(np.asarray(test.events))
    shares = [risks[row] / risks[test.labels >= test.labels[row]].sum() for row in seen]
    return float(-np.log(shares).mean())


def score(case: Case, test: Rows, predictions: Array) -> tuple[str, float]:
    """The name and value of the case's measure."""
    if case.objective == "lambdarank":
        return "ndcg@10", ndcg_at_10(test, predictions)
    if case.objective == "cox":
        return "cox_loss", cox_loss(test, predictions)
    if case.objective == "absolute":
        return "mae", metrics.mean_absolute_error(test.labels, predictions)
    if case.objective == "quantile":
        loss = metrics.mean_pinball_loss(test.labels, predictions, alpha=case.quantile)
        return f"pinball {case.quantile}", loss
    power = POWERS[case.objective]
    return "deviance", metrics.mean_tweedie_deviance(test.labels, predictions, power=power)


@dataclass(frozen=True)
class Trial:
    """One job, as each learner spells it."""

    options: argparse.Namespace
    case: Case
    data: DataSet
    train: Rows
    test: Rows
    seed: int

    @property
    def column_share(self) -> float:
        return 0.8 if self.case.objective == "lambdarank" else 1

    def start(self, rows: Rows) -> Array | None:
        """Where there is an exposure, its logarithm plus the best intercept."""
        if rows.exposure is None or self.train.exposure is None:
            return None
        power, exposure = POWERS[self.case.objective], self.train.exposure
        rate = (self.train.labels * exposure ** (1 - power)).sum() / (exposure ** (2 - power)).sum()
        return np.asarray(np.log(rate * rows.exposure))

    def boostbin(self) -> Array:
        flags = ["--objective", self.case.objective, "--rounds", self.options.rounds]
        flags += ["--max-depth", self.options.depth, "--learning-rate", 0.1, "--seed", self.seed]
        flags += ["--colsample-tree", self.column_share]
        if self.case.objective == "quantile":
            flags += ["--quantiles", self.case.quantile]
        if self.case.objective == "tweedie":
            flags += ["--tweedie-power", TWEEDIE_POWER]
        table, _ = tables.boostbin_predictions(self.options, self.data, flags)
        return np.asarray(table.iloc[:, 0])

    def shared_settings(self) -> dict[str, Any]:
        return {
            "max_depth": self.options.depth,
            "learning_rate": 0.1,
            "reg_lambda": 1,
            "min_child_weight": 1,
            "colsample_bytree": self.column_share,
            "tweedie_variance_power": TWEEDIE_POWER,
            "seed": self.seed,
            "nthread": self.options.threads,
        }

    def lightgbm(self) -> Array:
        settings = self.shared_settings() | {
            "objective": PEER_NAMES[self.case.objective][0],
            "alpha": self.case.quantile,
            "num_leaves": 2**self.options.depth,
            "min_data_in_leaf": 1,
            "verbose": -1,
        }
        train, start = self.train, self.start(self.test)
        rows = lightgbm.Dataset(train.features, train.labels, init_score=self.start(train))
        if train.queries is not None:
            rows.set_group(query_sizes(train.queries))
        model = lightgbm.train(settings, rows, self.options.rounds)
        return np.asarray(model.predict(self.test.features) * np.exp(0 if start is None else start))

    def xgboost(self) -> Array:
        def matrix(rows: Rows) -> xgboost.DMatrix:
            # A censored time is written as a negative one.
            labels = rows.labels if rows.events is None else rows.labels * (2 * rows.events - 1)
            sizes = None if rows.queries is None else query_sizes(rows.queries)
            start = self.start(rows)
            return xgboost.DMatrix(
                rows.features, labels, group=sizes, base_margin=start, enable_categorical=True
            )

        settings = self.shared_settings() | {
            "objective": PEER_NAMES[self.case.objective][1],
            "quantile_alpha": self.case.quantile,
        }
        model = xgboost.train(settings, matrix(self.train), self.options.rounds)
        return np.asarray(model.predict(matrix(self.test)), float)


def query_sizes(queries: Array) -> Array:
    """The peers need each query's rows to lie together, and take the lengths of those runs."""
    ends = np.flatnonzero(np.diff(queries)) + 1
    return np.diff(ends, prepend=0, append=len(queries))


def compare(options: argparse.Namespace, case: Case) -> None:
    data = datasets.load(options.data / case.set_name)
    train, test = tables.read(data)
    ranking = case.objective == "lambdarank"
    values: dict[str, list[float]] = {}
    for seed in range(options.seeds if ranking else 1):
        trial = Trial(options, case, data, train, test, seed)
        for learner in (trial.boostbin, trial.lightgbm, trial.xgboost):
            if learner == trial.lightgbm and not PEER_NAMES[case.objective][0]:
                continue
            measure, value = score(case, test, learner())
            values.setdefault(learner.__name__, []).append(value)
    ours, *peers = map(statistics.mean, values.values())
    ratio = max(peers) / ours if ranking else ours / min(peers)
    result = {"objective": case.objective, "set": data.name, "measure": measure, "ratio": ratio}
    record(options.output, result | {"values": values})
    print(f"{case.objective} on {data.name}, {measure}: ratio {ratio:.4f}")
    for name, runs in values.items():
        spread = f" +- {statistics.stdev(runs):.4f}" if len(runs) > 1 else ""
        print(f"  {name:10}{statistics.mean(runs):.5g}{spread}", flush=True)


def main() -> None:
    parser = common_parser(__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--objectives", type=names, default=list(PEER_NAMES), help="with commas")
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--depth", type=int, default=6)
    parser.add_argument("--seeds", type=int, default=5, help="for ranking (default 5)")
    options = parser.parse_args()
    if not set(options.objectives) <= set(PEER_NAMES):
        parser.error(f"--objectives takes {', '.join(PEER_NAMES)}")
    warnings.simplefilter("ignore")
    print("A ratio below 1 means that boostbin beats the better peer.")
    for case in CASES:
        if case.objective in options.objectives:
            compare(options, case)


if __name__ == "__main__":
    main()
