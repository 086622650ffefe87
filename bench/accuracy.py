"""Test loss of boostbin with only the column roles given, against each peer at its defaults.

DATA holds a folder for each set, with train.csv.gz, test.csv.gz and a meta.json that gives "task"
(binary, multiclass, regression or count), "label", "categorical" and, for counts, "exposure".
Peers get calendar parts of its "dates" and words of its "text"; boostbin is told of neither.
scikit-learn scores every learner's predictions: by log loss, RMSE or mean Poisson deviance.
boostbin's time is from file to predictions; a peer's starts with the table already in memory.
"""

import argparse
import json
import statistics
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import log_loss, mean_poisson_deviance, root_mean_squared_error

import datasets
import tables
from datasets import DataSet
from harness import common_parser, names, record
from tables import Array, Rows

SETS = (
    "adult,california,higgs-sample,letter,motor-claims,flights,amazon-access,bank-marketing,"
    "car-claims,covertype-sample,magic,credit-default,heloc,hr-job-change,miami-housing,"
    "online-shoppers,polish-bankruptcy,student-dropout,vehicle-coupon,wine-quality,electricity,"
    "airbnb-nyc,airline-tweets,bike-sharing,employee-salaries,king-county"
)
PEERS = ("xgboost", "lightgbm", "catboost")
LOSSES = {
    "binary": log_loss,
    "multiclass": log_loss,
    "regression": root_mean_squared_error,
    "count": mean_poisson_deviance,
}


def default_model(peer: str, data: DataSet, threads: int) -> Any:
    # Imported late, so that a run against recorded results needs no peer.
    import catboost
    import lightgbm
    import xgboost

    kind: Any
    settings: dict[str, object]
    if peer == "xgboost":
        kind = xgboost.XGBClassifier if data.has_classes else xgboost.XGBRegressor
        settings = {"enable_categorical": True, "n_jobs": threads}
        poisson = {"objective": "count:poisson"}
    elif peer == "lightgbm":
        kind = lightgbm.LGBMClassifier if data.has_classes else lightgbm.LGBMRegressor
        settings = {"verbose": -1, "n_jobs": threads}
        poisson = {"objective": "poisson"}
    else:
        kind = catboost.CatBoostClassifier if data.has_classes else catboost.CatBoostRegressor
        settings = {"verbose": False, "allow_writing_files": False, "thread_count": threads}
        poisson = {"loss_function": "Poisson"}
    return kind(**settings, **(poisson if data.task == "count" else {}))


def peer_predictions(peer: str, model: Any, data: DataSet, train: Rows, test: Rows) -> Array:
    x, test_x = train.features, test.features
    if peer == "catboost":
        categorical = list(x.select_dtypes("category"))
        model.set_params(cat_features=categorical)
        as_text = dict.fromkeys(categorical, object)
        unseen = dict.fromkeys(categorical, "unseen")
        x, test_x = (table.astype(as_text).fillna(unseen) for table in (x, test_x))
    if data.has_classes:
        model.fit(x, np.unique(train.labels, return_inverse=True)[1])
        return np.asarray(model.predict_proba(test_x))
    if train.exposure is None:
        return np.asarray(model.fit(x, train.labels).predict(test_x))
    # A rate weighted by exposure has the same likelihood as a count with an offset.
    model.fit(x, train.labels / train.exposure, sample_weight=train.exposure)
    return np.asarray(model.predict(test_x) * test.exposure)


def measure(options: argparse.Namespace, data: DataSet, recorded: Any) -> dict[str, Any]:
    """Each learner's loss and seconds on one set."""
    train, test = tables.read(data)
    classes = np.unique(train.labels)

    def loss(predictions: Array) -> float:
        known = {"labels": classes} if data.has_classes else {}
        return float(LOSSES[data.task](test.labels, predictions, **known))

    table, seconds = tables.boostbin_predictions(options, data)
    columns = [f"p_{name}" for name in classes] if data.task == "multiclass" else "prediction"
    losses = {"boostbin": loss(table[columns].to_numpy())}
    times = {"boostbin": round(seconds, 3)}
    for peer in PEERS:
        if recorded:
            losses[peer], times[peer] = recorded["loss"][peer], recorded["seconds"][peer]
            continue
        model = default_model(peer, data, options.threads)
        start = time.perf_counter()
        predictions = peer_predictions(peer, model, data, train, test)
        times[peer] = round(time.perf_counter() - start, 3)
        losses[peer] = loss(predictions)
    ratio = losses["boostbin"] / min(losses[peer] for peer in PEERS)
    return {"set": data.name, "loss": losses, "seconds": times, "ratio": ratio}


def summarise(results: list[dict[str, Any]], recorded: bool) -> None:
    mean = statistics.geometric_mean(result["ratio"] for result in results)
    worst = max(results, key=lambda result: result["ratio"])
    print(f"\nloss over the best peer's: geometric mean {mean:.4f}, ", end="")
    print(f"highest {worst['ratio']:.4f} ({worst['set']})")
    totals = {name: sum(r["seconds"][name] for r in results) for name in ("boostbin", *PEERS)}
    print("total seconds:", ", ".join(f"{name} {total:.1f}" for name, total in totals.items()))
    caveat = " (recorded, not run in turn)" if recorded else ""
    print(f"time over CatBoost's: {totals['boostbin'] / totals['catboost']:.3f}{caveat}")


def main() -> None:
    parser = common_parser(__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--sets", type=names, default=SETS, help="folders of DATA, with commas")
    parser.add_argument("--recorded", type=Path, help="take the peers from an earlier --output")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    lines = options.recorded.read_text().splitlines() if options.recorded else []
    recorded = {result["set"]: result for result in map(json.loads, lines)}
    if options.recorded and (absent := set(options.sets) - set(recorded)):
        parser.error(f"{options.recorded} has no results for {', '.join(sorted(absent))}")
    sets = [datasets.load(options.data / name) for name in options.sets]

    print(f"{'set':18}", *(f"{name:>10}" for name in ("boostbin", *PEERS, "ratio", "seconds")))
    results = []
    for data in sets:
        result = measure(options, data, recorded.get(data.name))
        record(options.output, result)
        results.append(result)
        print(f"{data.name:18}", *(f"{loss:10.5g}" for loss in result["loss"].values()), end=" ")
        print(f"{result['ratio']:10.4f} {result['seconds']['boostbin']:10.2f}", flush=True)
    summarise(results, bool(options.recorded))


if __name__ == "__main__":
    main()
