"""A metric under another tool's name gives that tool's number."""

import json
from typing import Any

import lightgbm
import xgboost
from exchange_case import ExchangeCase, make_labels, make_rows


class MetricTest(ExchangeCase):
    def setUp(self) -> None:
        super().setUp()
        rows, self.signal = make_rows(500, 1, ["red", "blue"])
        self.rows = rows[["wave", "price"]]

    def check_metrics(self, file: str, kind: str, theirs: dict[str, Any]) -> None:
        self.boostbin("import", file)
        text = self.rows.assign(label=make_labels(self.signal, kind)).to_csv(index=False)
        words = ("eval", "model.bin", "--json", "--metric", ",".join(theirs))
        ours = json.loads(self.boostbin(*words, text=text))["metrics"]
        for name, values in theirs.items():
            with self.subTest(name, kind=kind):
                self.assertAlmostEqual(ours[name], values[-1], delta=1e-5)

    def test_xgboost(self) -> None:
        for objective, kind, names in (
            ("reg:gamma", "positive", "rmse mae mape gamma-nloglik gamma-deviance"),
            ("count:poisson", "positive", "poisson-nloglik"),
            ("binary:logistic", "binary", "logloss error auc aucpr"),
            ("multi:softprob", "classes", "mlogloss merror aucpr"),
        ):
            matrix = xgboost.DMatrix(self.rows, make_labels(self.signal, kind))
            keys: dict[str, Any] = {
                "objective": objective,
                "eval_metric": names.split(),
                "max_depth": 2,
            }
            keys["num_class"] = 3 if kind == "classes" else 0
            log: dict[str, Any] = {}
            watch = [(matrix, "all")]
            booster = xgboost.train(
                keys, matrix, 3, evals=watch, evals_result=log, verbose_eval=False
            )
            booster.save_model(self.folder / "theirs.json")
            self.check_metrics("theirs.json", kind, log["all"])

    def test_lightgbm(self) -> None:
        for objective, kind, names in (
            ("regression", "real", "l1 l2"),
            ("tweedie", "positive", "poisson gamma tweedie"),
            ("binary", "binary", "binary_logloss binary_error cross_entropy average_precision"),
            ("multiclass", "classes", "multi_logloss multi_error"),
        ):
            data = lightgbm.Dataset(self.rows, make_labels(self.signal, kind))
            keys: dict[str, Any] = {"objective": objective, "metric": names.split(), "verbose": -1}
            keys["num_class"] = 3 if kind == "classes" else 1
            log: dict[str, Any] = {}
            booster = lightgbm.train(
                keys, data, 3, [data], callbacks=[lightgbm.record_evaluation(log)]
            )
            booster.save_model(self.folder / "theirs.txt")
            self.check_metrics("theirs.txt", kind, log["training"])
