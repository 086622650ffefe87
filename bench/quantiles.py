"""Coverage and pinball loss of boostbin's quantiles with no settings, over random splits.

DATA holds the sets, as for `accuracy`. Each regression set's rows are pooled and split 80 to 20
afresh. Where labels tie with predictions, coverage is a range, from counting none of the ties to
counting all. The miss is the distance from the level to that range, in percentage points.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import datasets
import tables
from datasets import DataSet
from harness import common_parser, names, program, record
from tables import Array


def scores(options: argparse.Namespace, data: DataSet, labels: Array) -> Array:
    """The pinball loss, the fraction under, and the fraction under or tied, for each level."""
    flags = ["--objective", "quantile", "--quantiles", ",".join(map(str, options.levels))]
    table, _ = tables.boostbin_predictions(options, data, flags)
    residuals, levels = labels[:, None] - table.to_numpy(), np.array(options.levels)
    pinball = np.maximum(levels * residuals, (levels - 1) * residuals)
    return np.asarray(np.mean([pinball, residuals < 0, residuals <= 0], axis=1))


def measure(options: argparse.Namespace, data: DataSet) -> None:
    files = [data.file(part) for part in ("train", "test")]
    rows = pd.concat(pd.read_csv(file, dtype=str, keep_default_na=False) for file in files)
    binaries = [options.binary, options.baseline] if options.baseline else [options.binary]
    totals = np.zeros((len(binaries), 3, len(options.levels)))
    for seed in range(options.splits):
        shuffled = rows.sample(frac=1, random_state=seed)
        train, test = shuffled[len(rows) // 5 :], shuffled[: len(rows) // 5]
        with TemporaryDirectory() as folder:
            split = replace(data, folder=Path(folder), exposure="", objective="")
            train.to_csv(split.folder / "train.csv", index=False)
            test.to_csv(split.folder / "test.csv", index=False)
            for place, binary in enumerate(binaries):
                each = argparse.Namespace(**(vars(options) | {"binary": binary}))
                totals[place] += scores(each, split, np.array(test[data.label], dtype=float))

    means = totals / options.splits
    for place, level in enumerate(options.levels):
        pinball, under, at_most = means[0, :, place]
        miss = 100 * max(under - level, level - at_most, 0)
        result = {"set": data.name, "level": level, "coverage": [under, at_most], "miss": miss}
        line = f"{data.name:18}{level:6}  covers {under:.4f} to {at_most:.4f}  miss {miss:.2f}"
        line += f"  pinball {pinball:.5g}"
        if options.baseline:
            before, _, covered = means[1, :, place]
            result |= {"baseline_pinball": before, "baseline_coverage": covered}
            line += f"  baseline {before:.5g}, covering {covered:.4f}"
        record(options.output, result | {"pinball": pinball})
        print(line, flush=True)


def levels(text: str) -> list[float]:
    return sorted(map(float, names(text)))


def main() -> None:
    parser = common_parser(__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--sets", type=names, help="with commas (default: every regression set)")
    parser.add_argument("--levels", type=levels, default=[0.05, 0.5, 0.95], help="with commas")
    parser.add_argument("--splits", type=int, default=10, help="(default 10)")
    parser.add_argument("--baseline", type=program, help="another boostbin, for the same splits")
    options = parser.parse_args()
    found = sorted(path.parent.name for path in options.data.glob("*/meta.json"))
    for name in options.sets or found:
        data = datasets.load(options.data / name)
        if data.task == "regression":
            measure(options, data)
        elif options.sets:
            parser.error(f"{name} is not a regression set")


if __name__ == "__main__":
    main()
