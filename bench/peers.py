"""Time one peer on one data set, and print its seconds, peak memory and test loss as JSON.

Each peer takes its fastest route from the text file (polars for CSV, its own reader for LibSVM) and
does the same job: rate 0.1, 256 bins, L2 of 1 and a least child weight of 1. Starting Python and
importing are not timed. CatBoost grows symmetric trees, so read its time together with its loss.
"""

import argparse
import importlib
import json
import os
import resource
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn.datasets import load_svmlight_file
from sklearn.metrics import log_loss, root_mean_squared_error

import datasets
from datasets import DataSet

SPARSE_COLUMNS = 20_000
Predictor = Callable[[Any], Any]


class Reader:
    """Reads a set's files. The first one read settles the categories and the classes."""

    def __init__(self, data: DataSet) -> None:
        self.data = data
        self.levels: dict[str, Any] = {}

    def read(self, part: str) -> tuple[Any, Any]:
        path = self.data.file(part)
        return self.libsvm(path) if self.data.is_libsvm else self.csv(path)

    def libsvm(self, path: Path) -> tuple[Any, Any]:
        x, y = load_svmlight_file(path, zero_based=True, n_features=SPARSE_COLUMNS, dtype="float32")
        x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
        return x, y

    def csv(self, path: Path) -> tuple[Any, Any]:
        label, text = self.data.label, self.data.categorical
        guessed = pl.scan_csv(path).collect_schema()
        schema = {name: pl.Categorical if name in text else pl.Float32 for name in guessed}
        has_names = guessed[label] == pl.String
        table = pl.read_csv(path, schema={**schema, **({label: pl.String} if has_names else {})})
        y, table = table[label], table.drop(label)
        if has_names:
            y = y.cast(self.levels.setdefault(label, pl.Enum(y.unique().sort()))).to_physical()
        if not text:
            return table.to_numpy(order="c"), y.to_numpy()
        x = table.to_pandas()
        for name in text:
            known = self.levels.setdefault(name, x[name].cat.categories)
            x[name] = x[name].cat.set_categories(known)
        return x, y.to_numpy()


def train_xgboost(xgboost: Any, reader: Reader, options: argparse.Namespace) -> Predictor:
    data, threads = reader.data, options.threads
    settings = {"max_depth": options.depth, "eta": 0.1, "nthread": threads}
    if data.is_libsvm:
        rows = xgboost.DMatrix(f"{data.file('train')}?format=libsvm", nthread=threads)
    else:
        x, y = reader.read("train")
        rows = xgboost.QuantileDMatrix(x, y, max_bin=256, nthread=threads, enable_categorical=True)
    if data.task == "multiclass":
        settings |= {"objective": "multi:softprob", "num_class": int(y.max()) + 1}
    elif data.task == "binary":
        settings |= {"objective": "binary:logistic"}
    if options.sample:
        settings |= {"sampling_method": "gradient_based", "subsample": options.sample}
    model = xgboost.train(settings, rows, options.rounds)
    if options.explain:
        return lambda test: model.predict(xgboost.DMatrix(test), pred_contribs=True)
    predict: Predictor = model.inplace_predict
    return predict


def train_lightgbm(lightgbm: Any, reader: Reader, options: argparse.Namespace) -> Predictor:
    data = reader.data
    x, y = (data.file("train"), None) if data.is_libsvm else reader.read("train")
    settings = {
        "objective": data.task,
        "num_class": int(np.asarray(y).max()) + 1 if data.task == "multiclass" else 1,
        "max_depth": options.depth,
        "num_leaves": 2**options.depth,
        "learning_rate": 0.1,
        "lambda_l2": 1,
        "min_sum_hessian_in_leaf": 1,
        "min_data_in_leaf": 1,
        "num_threads": options.threads,
        "verbose": -1,
    }
    if options.peer.endswith("quantized"):
        settings |= {"use_quantized_grad": True, "num_grad_quant_bins": 16}
    if options.sample:
        half = options.sample / 2
        settings |= {"data_sample_strategy": "goss", "top_rate": half, "other_rate": half}
    model = lightgbm.train(settings, lightgbm.Dataset(x, y, params=settings), options.rounds)
    return lambda test: model.predict(test, num_threads=options.threads)


def train_catboost(catboost: Any, reader: Reader, options: argparse.Namespace) -> Predictor:
    data, threads = reader.data, options.threads

    def pool(x: Any, y: Any = None) -> Any:
        for name in data.categorical:
            if x[name].hasnans:
                x[name] = x[name].cat.add_categories("").fillna("")
        return catboost.Pool(x, y, cat_features=list(data.categorical), thread_count=threads)

    losses = {"binary": "Logloss", "regression": "RMSE", "multiclass": "MultiClass"}
    settings = {
        "loss_function": losses[data.task],
        "iterations": options.rounds,
        "depth": options.depth,
        "learning_rate": 0.1,
        "l2_leaf_reg": 1,
        "bootstrap_type": "No",
        "thread_count": threads,
        "verbose": False,
        "allow_writing_files": False,
    }
    if options.sample:
        settings |= {"bootstrap_type": "MVS", "subsample": options.sample}
    model = catboost.CatBoost(settings).fit(pool(*reader.read("train")))
    kind = "Probability" if data.has_classes else "RawFormulaVal"
    return lambda test: model.predict(pool(test), prediction_type=kind, thread_count=threads)


TRAINERS = {
    "xgboost": train_xgboost,
    "lightgbm": train_lightgbm,
    "lightgbm-quantized": train_lightgbm,
    "catboost": train_catboost,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=TRAINERS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--depth", type=int, default=8)
    parser.add_argument("--sample", type=float, default=0, help="share of rows, by gradient")
    parser.add_argument("--score", action="store_true", help="time scoring the training file")
    parser.add_argument("--explain", type=Path, help="time XGBoost's SHAP values of this CSV file")
    options = parser.parse_args()
    if options.explain and options.peer != "xgboost":
        parser.error("--explain is for xgboost")
    warnings.simplefilter("ignore")
    library = importlib.import_module(options.peer.split("-")[0])
    reader = Reader(datasets.load(options.folder))

    start = time.perf_counter()
    predict = TRAINERS[options.peer](library, reader, options)
    seconds = time.perf_counter() - start
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    if options.score or options.explain:
        start = time.perf_counter()
        x, _ = reader.csv(options.explain) if options.explain else reader.read("train")
        pl.DataFrame(np.asarray(predict(x))).write_csv(os.devnull)
        print(json.dumps({"seconds": time.perf_counter() - start}))
        return
    x, y = reader.read("test")
    loss = (log_loss if reader.data.has_classes else root_mean_squared_error)(y, predict(x))
    print(json.dumps({"seconds": seconds, "peak_mb": peak_mb, "loss": float(loss)}))


if __name__ == "__main__":
    main()
