"""Real data sets in memory, and boostbin's predictions on them, for scoring by outside code."""

import argparse
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.datasets import load_svmlight_files

from datasets import DataSet
from harness import run

Array = NDArray[Any]


@dataclass
class Rows:
    features: Any
    labels: Array
    exposure: Array | None = None
    events: Array | None = None
    queries: Array | None = None


def read_libsvm(data: DataSet) -> tuple[Rows, Rows]:
    files = [str(data.file(part)) for part in ("train", "test")]
    x, y, queries, test_x, test_y, test_queries = load_svmlight_files(files, query_id=True)
    # Dense, so that an absent entry is 0 to every peer.
    train = Rows(x.toarray(), y, queries=queries)
    return train, Rows(test_x.toarray(), test_y, queries=test_queries)


def read(data: DataSet) -> tuple[Rows, Rows]:
    """The training and test rows, with the same categories in both."""
    if data.is_libsvm:
        return read_libsvm(data)
    train, test = (pd.read_csv(data.file(part)) for part in ("train", "test"))
    for name in data.categorical:
        known = sorted(train[name].fillna("").astype(str).unique())
        for table in (train, test):
            text = table[name].fillna("").astype(str)
            table[name] = pd.Categorical(text.where(text.isin(known)), known)

    def rows(table: pd.DataFrame) -> Rows:
        labels, exposure, events = (
            table.pop(name).to_numpy() if name else None
            for name in (data.label, data.exposure, data.event)
        )
        return Rows(table, np.asarray(labels), exposure, events)

    return rows(train), rows(test)


def boostbin_predictions(
    options: argparse.Namespace, data: DataSet, flags: Sequence[object] = ()
) -> tuple[pd.DataFrame, float]:
    """What `predict` writes for the test file, and the seconds that both processes took."""
    with TemporaryDirectory() as folder:
        model = Path(folder) / "model.bin"
        threads = ["--threads", options.threads]
        settings = [*data.flags(), *flags, *options.flags, *threads]
        trained = run([options.binary, "train", "--model", model, *settings])
        predicted = run([options.binary, "predict", model, data.file("test"), *threads])
    table = pd.read_csv(io.StringIO(predicted.output), float_precision="round_trip")
    return table, trained.seconds + predicted.seconds
