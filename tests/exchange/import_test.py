"""boostbin scores what the real XGBoost and LightGBM trained."""

import itertools
import json
from typing import Any

import lightgbm
import numpy as np
import onnx
import pandas as pd
import xgboost
from exchange_case import Array, ExchangeCase, around, make_labels, make_rows

COLOURS = ["<script>", 'a"b', "*/", "NaN Infinity", "red", "Blue"]
Parameters = dict[str, Any]

XGBOOST_TASKS: list[tuple[str, str, Parameters]] = [
    ("reg:squarederror", "real", {}),
    ("binary:logistic", "binary", {}),
    ("multi:softprob", "classes", {"num_class": 3}),
    ("rank:ndcg", "classes", {}),
    ("rank:pairwise", "classes", {}),
    ("rank:map", "binary", {}),
    ("reg:logistic", "binary", {}),
    ("binary:logitraw", "binary", {}),
    ("reg:absoluteerror", "real", {}),
    ("reg:pseudohubererror", "real", {"huber_slope": 3}),
    ("reg:squaredlogerror", "positive", {}),
    ("reg:quantileerror", "real", {"quantile_alpha": 0.3}),
    ("count:poisson", "positive", {}),
    ("reg:gamma", "positive", {}),
    ("reg:tweedie", "positive", {"tweedie_variance_power": 1.2}),
    ("survival:cox", "positive", {}),
    ("survival:aft", "positive", {}),
    ("reg:squarederror", "real", {"booster": "dart", "rate_drop": 0.5}),
    ("reg:squarederror", "real", {"max_depth": 0, "max_leaves": 40, "grow_policy": "lossguide"}),
    ("multi:softprob", "classes", {"num_class": 3, "num_parallel_tree": 2, "subsample": 0.6}),
]
LIGHTGBM_TASKS: list[tuple[str, str, Parameters]] = [
    ("regression", "real", {}),
    ("binary", "binary", {}),
    ("multiclass", "classes", {"num_class": 3}),
    ("lambdarank", "classes", {}),
    ("rank_xendcg", "classes", {}),
    ("binary", "binary", {"sigmoid": 0.7}),
    ("cross_entropy", "binary", {}),
    ("regression_l1", "real", {}),
    ("huber", "real", {}),
    ("fair", "real", {}),
    ("mape", "real", {}),
    ("quantile", "real", {"alpha": 0.3}),
    ("poisson", "positive", {}),
    ("gamma", "positive", {}),
    ("tweedie", "positive", {}),
    ("regression", "real", {"boosting": "dart"}),
    ("binary", "binary", {"boosting": "rf", "bagging_fraction": 0.6, "bagging_freq": 1}),
    ("regression", "real", {"use_missing": False}),
]


def framed(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.astype({name: "category" for name in ("colour", "town") if name in rows})


class ImportTest(ExchangeCase):
    def setUp(self) -> None:
        super().setUp()
        self.rows, self.signal = make_rows(1000, 1, COLOURS)
        self.fresh = make_rows(600, 2, COLOURS)[0]
        self.fresh.loc[::11, "price"] = np.nan

    def train_xgboost(self, objective: str, kind: str, rows: Any, **more: Any) -> Any:
        labels = make_labels(self.signal, kind)
        matrix = xgboost.DMatrix(
            rows,
            labels,
            qid=np.arange(len(labels)) // 20 if objective.startswith("rank") else None,
            label_lower_bound=labels,
            label_upper_bound=labels,
            feature_types=more.pop("feature_types", None),
            enable_categorical=True,
        )
        booster = xgboost.train({"objective": objective, "max_depth": 4} | more, matrix, 5)
        booster.save_model(self.folder / "theirs.json")
        booster.save_model(self.folder / "theirs.ubj")
        return booster

    def train_lightgbm(self, objective: str, kind: str, rows: Any, **more: Any) -> Any:
        data = lightgbm.Dataset(
            rows,
            make_labels(self.signal, kind),
            group=[20] * 50 if "rank" in objective else None,
            categorical_feature=more.pop("categorical", "auto"),
        )
        usual = {"verbose": -1, "num_leaves": 12, "min_data_per_group": 5, "learning_rate": 0.4}
        booster = lightgbm.train(usual | {"objective": objective} | more, data, 5)
        booster.save_model(self.folder / "theirs.txt")
        return booster

    def check_import(self, file: str, rows: pd.DataFrame, theirs: Array, *words: object) -> None:
        self.boostbin("import", file, "--model", "model.bin", *words)
        self.assert_agree(theirs, self.score(rows.to_csv(index=False)))

    def test_xgboost_objectives(self) -> None:
        for objective, kind, more in XGBOOST_TASKS:
            with self.subTest(objective, **more):
                booster = self.train_xgboost(objective, kind, framed(self.rows), **more)
                model = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
                trees = model.get("gbtree", model)["model"]["trees"]
                cuts = [cut for tree in trees[:3] for cut in tree["split_conditions"]]
                probes = [around(self.fresh, name, cuts) for name in ("wave", "price")]
                rows = pd.concat([self.fresh, *probes])
                theirs = booster.predict(xgboost.DMatrix(framed(rows), enable_categorical=True))
                self.check_import("theirs.json", rows, theirs)
                self.boostbin("import", "theirs.ubj", "--model", "binary.bin")
                models = [(self.folder / name).read_bytes() for name in ("model.bin", "binary.bin")]
                self.assertEqual(*models)

    def test_lightgbm_objectives(self) -> None:
        self.fresh.loc[::7, "town"] = "unseen"
        for objective, kind, more in LIGHTGBM_TASKS:
            with self.subTest(objective, **more):
                booster = self.train_lightgbm(objective, kind, framed(self.rows), **more)
                nodes = booster.trees_to_dataframe()
                cuts = nodes["threshold"][nodes["split_feature"] == "wave"].clip(-1e30, 1e30)
                # The prices are decimals, and so are the thresholds between them.
                prices = nodes["threshold"][nodes["split_feature"] == "price"].astype(float)
                probes = self.fresh.assign(price=np.resize(prices.round(3), len(self.fresh)))
                rows = pd.concat([self.fresh, probes, around(self.fresh, "wave", cuts)])
                self.check_import("theirs.txt", rows, booster.predict(framed(rows)))

    def test_pruned_trees_with_no_names_read_libsvm(self) -> None:
        numbers = self.rows[["wave", "price"]].to_numpy()
        booster = self.train_xgboost(
            "reg:squarederror", "real", numbers, tree_method="exact", gamma=20, max_depth=7
        )
        self.assertRegex(booster.save_raw("json").decode(), '"num_deleted":"[1-9]')
        theirs = {
            "theirs.json": booster.inplace_predict(numbers),
            "theirs.txt": self.train_lightgbm("regression", "real", numbers).predict(
                np.nan_to_num(numbers)
            ),
        }
        text = "".join(f"0 0:{a} 1:{b}\n".replace(" 0:nan", "") for a, b in numbers)
        for file, expected in theirs.items():
            self.boostbin("import", file)
            self.assert_agree(expected, self.score(text))

    def test_categories_known_only_by_code(self) -> None:
        coded = self.rows.copy()
        table = []
        for name in coded:
            table.append({"name": name})
            if name in ("colour", "town"):
                cells = coded[name].astype("category").cat
                table[-1]["categories"] = list(cells.categories)
                coded[name] = cells.codes.replace(-1, np.nan)
        (self.folder / "codes.json").write_text(json.dumps({"columns": table}))
        matrix = coded.to_numpy()
        first = self.train_xgboost("reg:squarederror", "real", matrix, feature_types=list("qqcc"))
        second = self.train_lightgbm("regression", "real", matrix, categorical=[2, 3])
        beyond = pd.concat([coded, coded.assign(town=77)])
        for file, predict in (
            ("theirs.json", first.inplace_predict),
            ("theirs.txt", second.predict),
        ):
            self.check_import(file, self.rows, predict(matrix), "--codes", "codes.json")
            self.check_import(
                file, beyond, predict(beyond.to_numpy()), "--columns", ",".join(coded)
            )

    def test_categories_that_are_numbers(self) -> None:
        rows = self.rows.assign(town=self.rows["town"].str[1:].astype(float) * 7)
        frame = framed(rows.astype({"town": "Int64"}))
        frame["town"] = frame["town"].cat.rename_categories(
            frame["town"].cat.categories.astype(int)
        )
        booster = self.train_xgboost("reg:squarederror", "real", frame)
        self.check_import("theirs.json", rows, booster.inplace_predict(frame))
        self.check_import("theirs.ubj", rows, booster.inplace_predict(frame))
        booster = self.train_lightgbm("regression", "real", frame)
        self.check_import("theirs.txt", rows, booster.predict(frame))

    def test_doubtful_names_need_a_code_table(self) -> None:
        rows = self.rows[["price", "colour"]].replace({"Blue": "Blü"})
        frame = framed(rows)
        table = [{"name": "price"}, {"name": "colour"}]
        table[1]["categories"] = frame["colour"].cat.categories.tolist()
        (self.folder / "codes.json").write_text(json.dumps({"columns": table}))
        theirs = self.train_xgboost("reg:squarederror", "real", frame).inplace_predict(frame)
        self.assert_refused("garbled", "import", "theirs.json")
        self.check_import("theirs.json", rows, theirs, "--codes", "codes.json")

    def test_any_mix_of_a_frames_categories_is_right_or_refused(self) -> None:
        random = np.random.default_rng(3)
        kinds = ("number", "declared", "category", "ordered", "ordered numbers")
        imported = 0
        for mix in itertools.product(kinds, repeat=3):
            frame = pd.DataFrame()
            self.signal = np.zeros(1000)
            for name, kind in zip("abc", mix, strict=True):
                count = int(random.integers(2, 6))
                codes = random.integers(count, size=1000)
                self.signal += random.normal(size=count)[codes]
                names = [5 - n if "numbers" in kind else f"{name}{n}" for n in range(count)]
                cells = pd.Categorical.from_codes(codes, names, ordered="ordered" in kind)
                frame[name] = codes if kind in kinds[:2] else cells
            split_by_set = [
                name for name, kind in zip("abc", mix, strict=True) if kind in kinds[1:3]
            ]
            booster = self.train_lightgbm("regression", "real", frame, categorical=split_by_set)
            with self.subTest(mix):
                words = []
                if (result := self.attempt("import", "theirs.txt")).returncode != 0:
                    self.assertIn("--categorical", result.stderr)
                    words = ["--categorical", ",".join(frame.select_dtypes("category"))]
                imported += not words
                self.check_import("theirs.txt", frame[:60], booster.predict(frame[:60]), *words)
        self.assertGreater(imported, 50)

    def test_an_early_stopped_model_predicts_as_its_library_does(self) -> None:
        rows = self.rows[["wave", "price"]]
        halves = [xgboost.DMatrix(rows[start::2], self.signal[start::2]) for start in (0, 1)]
        stopping = {"early_stopping_rounds": 3, "verbose_eval": False}
        booster = xgboost.train({}, halves[0], 50, evals=[(halves[1], "valid")], **stopping)
        booster.save_model(self.folder / "theirs.ubj")
        self.check_import("theirs.ubj", rows, booster.inplace_predict(rows))
        # This is what the scikit-learn classes add to the file, and how they predict.
        booster.set_attr(scikit_learn='{"_estimator_type": "regressor"}')
        booster.save_model(self.folder / "theirs.ubj")
        best = booster.inplace_predict(rows, iteration_range=(0, booster.best_iteration + 1))
        self.check_import("theirs.ubj", rows, best)

    def test_what_cannot_be_held_is_refused_by_name(self) -> None:
        numbers = self.rows[["wave", "price"]].fillna(0)
        vector = {"num_class": 3, "multi_strategy": "multi_output_tree"}
        xgboost_cases: list[tuple[str, str, str, Parameters]] = [
            ("binary:hinge", "binary:hinge", "binary", {}),
            ("gblinear", "reg:squarederror", "real", {"booster": "gblinear", "verbosity": 0}),
            ("several quantiles", "reg:quantileerror", "real", {"quantile_alpha": [0.1, 0.9]}),
            ("multi_output_tree", "multi:softprob", "classes", vector),
        ]
        for cause, objective, kind, more in xgboost_cases:
            self.train_xgboost(objective, kind, numbers, **more)
            self.assert_refused(cause, "import", "theirs.json")

        lightgbm_cases: list[tuple[str, str, str, Parameters]] = [
            ("multiclassova", "multiclassova", "classes", {"num_class": 3}),
            ("reg_sqrt", "regression", "real", {"reg_sqrt": True}),
            ("linear trees", "regression", "real", {"linear_tree": True}),
            ("zero_as_missing", "regression", "real", {"zero_as_missing": True}),
        ]
        for cause, objective, kind, more in lightgbm_cases:
            self.train_lightgbm(objective, kind, numbers, **more)
            self.assert_refused(cause, "import", "theirs.txt")
        self.assertFalse((self.folder / "model.bin").exists())

    def test_an_import_is_explained_measured_trained_on_and_exported(self) -> None:
        frame = framed(self.rows)
        labels = np.array(["no", "yes"])[make_labels(self.signal, "binary")]
        text = self.rows.assign(sold=labels).to_csv(index=False)
        matrix = xgboost.DMatrix(frame, enable_categorical=True)
        first = self.train_xgboost("binary:logistic", "binary", frame)
        second = self.train_lightgbm("binary", "binary", frame)
        for file, shap, chances in (
            ("theirs.json", first.predict(matrix, pred_contribs=True), first.predict(matrix)),
            ("theirs.txt", second.predict(frame, pred_contrib=True), second.predict(frame)),
        ):
            self.boostbin("import", file, "--label", "sold", "--classes", "no,yes")
            self.assert_agree(shap, self.score(text, command="explain"))
            self.check_exports(self.fresh)
            loss = -np.log(np.where(labels == "yes", chances, 1 - chances)).mean()
            report = json.loads(self.boostbin("eval", "model.bin", "--json", text=text))
            self.assertAlmostEqual(report["metrics"]["logloss"], loss, delta=1e-5)
            more = ("--init-model", "model.bin", "--model", "more.bin", "--rounds", 5, "--json")
            report = json.loads(self.boostbin("train", "--label", "sold", *more, text=text))
            self.assertEqual(report["rounds"], 10)
            self.assertLess(report["metrics"]["logloss"], loss)

    def test_no_onnx_root_has_children_of_one_number(self) -> None:
        """ONNX Runtime before 1.23 would take it for a leaf. Three leaves make the case."""
        numbers = self.rows[["wave", "price"]]
        self.train_lightgbm("regression", "real", numbers, num_leaves=3)
        self.boostbin("import", "theirs.txt")
        self.check_exports(numbers, ["onnx"])
        graph = onnx.load(self.export("onnx")[0]).graph
        ensemble = next(node for node in graph.node if node.op_type == "TreeEnsemble")
        lists = {attribute.name: attribute.ints for attribute in ensemble.attribute}
        for root in lists["tree_roots"]:
            self.assertNotEqual(lists["nodes_truenodeids"][root], lists["nodes_falsenodeids"][root])

    def test_odd_trees_pass_through_every_format(self) -> None:
        """Random trees with extreme thresholds, and sets that are empty, full or nested."""
        random = np.random.default_rng(4)
        largest = float(np.finfo(np.float32).max)
        cuts = [-np.inf, -largest, -1.5, -(2.0**-99), 2.0**-99, 0.25, 2.0**24, largest, np.inf]
        sets = [0, 1, 2, 6, 2**31, 2**32 - 1, 0x55555555, 0x1234]
        text = (
            "tree\nnum_class=1\nnum_tree_per_iteration=1\nlabel_index=0\nmax_feature_idx=2\n"
            "objective=regression\nfeature_names=x few many\nfeature_infos=[0:1] "
            f"{':'.join(map(str, range(4)))} {':'.join(map(str, range(70)))}\n\n"
        )
        for tree in range(60):
            features = random.integers(3, size=7)
            words = [
                [word % 16, 0] if feature == 1 else [word, random.choice(sets)]
                for feature, word in zip(features, random.choice(sets, 7), strict=True)
            ]
            fields: dict[str, Any] = {
                "num_leaves": [8],
                "num_cat": [7],
                "split_feature": features,
                "split_gain": [1] * 7,
                "threshold": np.where(features == 0, random.choice(cuts, 7), range(7)),
                "decision_type": np.where(features == 0, random.choice([0, 2, 8, 10], 7), 9),
                "left_child": [1, 3, 5, -1, -3, -5, -7],
                "right_child": [2, 4, 6, -2, -4, -6, -8],
                "leaf_value": random.integers(-2, 3, 8) / 8,
                "leaf_count": [1] * 8,
                "internal_count": [8, 4, 4, 2, 2, 2, 2],
                "cat_boundaries": range(0, 16, 2),
                "cat_threshold": np.ravel(words),
            }
            lines = (f"{key}={' '.join(map(str, values))}\n" for key, values in fields.items())
            text += f"Tree={tree}\n{''.join(lines)}shrinkage=1\n\n\n"
        (self.folder / "odd.txt").write_text(text + "end of trees\n")

        with np.errstate(over="ignore"):
            rows = around(pd.DataFrame({"x": [0.0]}), "x", cuts).reset_index(drop=True)
        rows.loc[::9, "x"] = np.nan
        rows["few"] = random.integers(5, size=len(rows))
        rows["many"] = random.integers(72, size=len(rows))
        theirs = lightgbm.Booster(model_file=self.folder / "odd.txt").predict(rows.to_numpy())
        self.check_import("odd.txt", rows, np.asarray(theirs))
        self.check_exports(rows.astype({"few": str, "many": str}))
