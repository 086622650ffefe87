"""What the tests of export and import share: a table, the binary, and each tool as a function."""

import ctypes
import io
import json
import os
import re
import subprocess
import tempfile
import unittest
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import onnx
import onnxruntime
import pandas as pd
import xgboost
from numpy.typing import NDArray

Array = NDArray[Any]
FORMATS = ("xgboost", "lightgbm", "onnx", "c")
MANUAL = (Path(__file__).parents[2] / "docs/exchange.md").read_text(encoding="utf-8")
RECIPE: dict[str, Any] = {}
for block in re.findall(r"```python\n(import .*?)```", MANUAL, re.DOTALL):
    exec(block, RECIPE)


def make_rows(count: int, seed: int, colours: list[str]) -> tuple[pd.DataFrame, Array]:
    """Numbers, decimals and categories, most with missing values, and a signal from them all."""
    random = np.random.default_rng(seed)
    wave = random.normal(size=count)
    price = random.integers(-300, 300, count) / 100
    colour = random.integers(len(colours), size=count)
    town = random.integers(40, size=count)
    pair_effects = np.random.default_rng(0).normal(size=(len(colours), 40))
    signal = np.sin(2 * wave) + price / 3 + colour % 2 + town % 3 + pair_effects[colour, town] - 1.5
    rows = pd.DataFrame(
        {
            "wave": wave,
            "price": price,
            "colour": np.array(colours)[colour],
            "town": [f"t{number}" for number in town],
        }
    )
    for name, effect in (("wave", 2), ("colour", -2), ("town", 1)):
        missing = random.random(count) < 0.08
        rows[name] = rows[name].mask(missing)
        signal += effect * missing
    return rows, signal


def make_labels(signal: Array, kind: str) -> Array:
    if kind == "positive":
        return np.asarray(np.exp(signal / 3))
    if kind == "real":
        return signal
    return np.digitize(signal, [0] if kind == "binary" else [-1, 1])


def around(rows: pd.DataFrame, column: str, thresholds: Iterable[float]) -> pd.DataFrame:
    """Some of the rows, with each threshold in turn in the column, and the floats next to it."""
    on = np.array(sorted(set(thresholds)), np.float32)
    cells = np.concatenate([on, np.nextafter(on, -np.inf), np.nextafter(on, np.inf)])
    probes = rows.sample(8 * len(cells), replace=True, random_state=0)
    probes[column] = np.tile(cells, 8).astype(np.float64)
    return probes


def encode(rows: pd.DataFrame, table: dict[str, Any]) -> Array:
    """The matrix that an export takes, by the recipe in docs/exchange.md."""
    return np.asarray(RECIPE["encode"](rows, table))


def compile_c(path: Path) -> ctypes.CDLL:
    library = path.with_suffix(".so")
    flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
    subprocess.run(["cc", *flags, path, "-lm", "-o", library], check=True)
    return ctypes.CDLL(str(library))


def score_c(path: Path, matrix: Array, sums: Array, texts: list[list[bytes | None]]) -> Array:
    library = compile_c(path)
    is_wide = "(const double *row" in path.read_text()
    cells = np.ascontiguousarray(matrix, np.float64 if is_wide else np.float32)
    outputs = np.zeros((len(cells), ctypes.c_int.in_dll(library, "boostbin_output_count").value))
    for index, (row, offset, own) in enumerate(zip(cells, sums, outputs, strict=True)):
        if texts:
            strings = (ctypes.c_char_p * len(row))(*texts[index])
            library.boostbin_predict_text(row.ctypes, strings, ctypes.c_double(offset), own.ctypes)
        else:
            library.boostbin_predict(row.ctypes, ctypes.c_double(offset), own.ctypes)
    return outputs


def score_export(path: Path, to: str, matrix: Array, offsets: dict[str, Array]) -> Array:
    if to == "xgboost":
        return np.asarray(xgboost.Booster(model_file=path).inplace_predict(matrix))
    if to == "lightgbm":
        booster = lightgbm.Booster(model_file=path)
        booster.dump_model()  # LightGBM's own JSON must survive the names.
        return np.asarray(booster.predict(matrix))
    if to == "onnx":
        onnx.checker.check_model(str(path), full_check=True)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(path, options)
        is_wide = session.get_inputs()[0].type == "tensor(double)"
        inputs = {"features": matrix.astype(np.float64 if is_wide else np.float32)}
        inputs |= {key: cells[:, None] for key, cells in offsets.items()}
        return np.asarray(session.run(["prediction"], inputs)[0])
    sums = np.zeros(len(matrix)) + offsets.get("offset", 0) + np.log(offsets.get("exposure", 1))
    return score_c(path, matrix, sums, [])


class ExchangeCase(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.exports = 0

    def attempt(self, *words: object, text: str = "") -> subprocess.CompletedProcess[str]:
        command = [os.environ["BOOSTBIN"], *map(str, words)]
        return subprocess.run(
            command, input=text, capture_output=True, encoding="utf-8", cwd=self.folder
        )

    def boostbin(self, *words: object, text: str = "") -> str:
        result = self.attempt(*words, text=text)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def assert_refused(self, cause: str, *words: object) -> None:
        result = self.attempt(*words)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn(cause, result.stderr)

    def score(self, text: str, *words: object, command: str = "predict") -> Array:
        """The numbers that boostbin writes for model.bin, without any column of classes."""
        output = self.boostbin(command, "model.bin", "--threads", 1, *words, text=text)
        cells = pd.read_csv(io.StringIO(output))
        if cells.columns[-1].startswith("p_"):
            cells = cells.drop(columns="prediction")
        return np.asarray(cells.drop(columns="class", errors="ignore").to_numpy(float))

    def export(self, to: str, *words: object) -> tuple[Path, dict[str, Any]]:
        # A shared library is loaded once for each path.
        self.exports += 1
        path = self.folder / f"export{self.exports}.{'json' if to == 'xgboost' else to}"
        table = self.boostbin("export", "model.bin", "--to", to, "-o", path, "--codes", "-", *words)
        return path, json.loads(table)

    def assert_agree(self, theirs: Array, ours: Array, tolerance: float = 1e-5) -> None:
        self.assertGreater(np.ptp(ours), 0.01, "a constant would show nothing")
        np.testing.assert_allclose(theirs.reshape(ours.shape), ours, rtol=tolerance, atol=tolerance)

    def check_exports(self, rows: pd.DataFrame, formats: Iterable[str] = FORMATS) -> None:
        ours = self.score(rows.to_csv(index=False))
        offsets = {key: rows[key].to_numpy() for key in ("offset", "exposure") if key in rows}
        for to in formats:
            with self.subTest(to=to):
                path, table = self.export(to)
                theirs = score_export(path, to, encode(rows, table), offsets)
                # Only XGBoost adds in float32.
                self.assert_agree(theirs, ours, 1e-5 if to == "xgboost" else 1e-10)
