"""What `tune` gains over the automatic settings, on each CSV set in DATA (as for `accuracy`).

Both the automatic and the tuned settings are measured by `cv`, on the folds that the search used.
That flatters the search, so both are also trained on all the rows and measured on the test file.
"""

import argparse
import json
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import datasets
from datasets import DataSet
from harness import common_parser, names, record, run


def first_value(metrics: dict[str, float]) -> float:
    return next(iter(metrics.values()))


def measure(options: argparse.Namespace, data: DataSet, folder: Path) -> dict[str, Any]:
    def boostbin(*words: object) -> str:
        return run([options.binary, *words, "--threads", options.threads]).output

    table = pd.read_csv(data.file("train"), dtype=str, keep_default_na=False)
    if options.rows and len(table) > options.rows:
        table = table.sample(options.rows, random_state=0).sort_index()
    table.to_csv(folder / "train.csv", index=False)
    given = [*data.flags(folder / "train.csv"), *options.flags]
    config, model = folder / "best.toml", folder / "model.bin"
    budget = ["--trials", options.trials, "--threads", options.threads]
    seconds = run([options.binary, "tune", *given, *budget, "--output", config]).seconds

    result: dict[str, Any] = {"set": data.name, "rows": len(table), "seconds": seconds}
    for name, settings in (("automatic", given), ("tuned", [str(config)])):
        folds = json.loads(boostbin("cv", *settings, "--json"))["mean"]
        boostbin("train", *settings, "--model", model)
        test = json.loads(boostbin("eval", model, data.file("test"), "--json"))["metrics"]
        result |= {"metric": next(iter(folds))}
        result[name] = {"cv": first_value(folds), "test": first_value(test)}
    ratios = {part: result["tuned"][part] / result["automatic"][part] for part in ("cv", "test")}
    return result | {"ratio": ratios}


def main() -> None:
    parser = common_parser(__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--sets", type=names, help="folders of DATA, with commas (default: all)")
    parser.add_argument("--rows", type=int, help="use a random sample of this many training rows")
    parser.add_argument("--trials", type=int, default=30)
    options = parser.parse_args()
    chosen = options.sets or sorted(path.parent.name for path in options.data.glob("*/train.csv*"))
    if not chosen:
        parser.error(f"{options.data} holds no set with a train.csv")

    headings = ("rows", "auto cv", "tuned cv", "cv ratio", "test ratio", "seconds")
    print(f"{'set':18}{'metric':18}", *(f"{heading:>10}" for heading in headings))
    ratios = []
    for name in chosen:
        with TemporaryDirectory() as folder:
            result = measure(options, datasets.load(options.data / name), Path(folder))
        record(options.output, result)
        ratios.append(result["ratio"])
        print(
            f"{name:18}{result['metric']:18} {result['rows']:10}",
            *(f"{result[settings]['cv']:10.5g}" for settings in ("automatic", "tuned")),
            *(f"{ratio:10.4f}" for ratio in result["ratio"].values()),
            f"{result['seconds']:10.1f}",
            flush=True,
        )
    for part in ("cv", "test"):
        values = [ratio[part] for ratio in ratios]
        print(f"{part}: better on {sum(value < 1 for value in values)} of {len(values)},", end=" ")
        print(f"geometric mean of the ratios {statistics.geometric_mean(values):.4f}")


if __name__ == "__main__":
    main()
