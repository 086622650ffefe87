"""What is refused, and how the message places it."""

import os
import random
import subprocess

import pyarrow as pa
import pyarrow.parquet
from parquet_case import QUICK, ParquetCase, labelled, make_shop


class FaultsTest(ParquetCase):
    def test_the_first_bad_cell_is_named_by_row_and_column(self) -> None:
        early, late = ["1"] * 40_000, ["2"] * 40_000
        early[30_000], late[30_001], late[39_000] = "oops", "worse", "worst"
        self.write("bad.parquet", labelled(late=late, early=early), row_group_size=7000)
        self.assertIn(
            "bad.parquet: row 30001: column 'early': 'oops' is not a number",
            self.refusal(f"train --data bad.parquet {QUICK} --threads 4"),
        )

    def test_a_null_label_is_a_bad_row(self) -> None:
        self.write_both("gap", pa.table({"x": [1, 5, 3, 4], "y": [1.5, 2, None, 7]}))
        self.assertIn(
            "gap.parquet: row 3: column 'y': the label is missing",
            self.refusal(f"train --data gap.parquet {QUICK}"),
        )
        self.assert_same_model("gap.csv", "gap.parquet", f"{QUICK} --bad-rows skip")

    def test_scoring_refuses_what_the_model_cannot_read(self) -> None:
        self.write("good.parquet", labelled(day=["2024-01-02", "2024-03-04"], town=["a", "b"]))
        self.model(f"--data good.parquet {QUICK} --date-format %Y%m%d")
        for table, message in (
            (labelled(day=[20240102], town=["a"]), "row 1: column 'day': '20240102' is not a date"),
            (labelled(day=[None] * 2, town=["a", "c"]), "row 2: column 'town': the category 'c'"),
            (labelled(town=["a"]), "there is no column 'day'"),
        ):
            self.write("new.parquet", table)
            log = self.refusal("predict model.bin new.parquet --strict")
            self.assertIn(f"new.parquet: {message}", log)

    def test_strings_with_an_unclear_mark_are_refused(self) -> None:
        self.write("marks.parquet", labelled(x=["7", "1,234"]))
        self.assertIn(
            "marks.parquet: row 2: column 'x': '1,234' may have a decimal comma",
            self.refusal(f"train --data marks.parquet {QUICK}"),
        )

    def test_nested_and_binary_columns_matter_only_if_needed(self) -> None:
        self.write("plain.csv", labelled(odd=[0, 0], x=[3, 1]))
        for contents, values in {
            "lists": [[1], [2, 3]],
            "structs": [{"a": 1, "b": 2}, None],
            "maps": pa.array([[(1, 2)], []], pa.map_(pa.int8(), pa.int8())),
            "binary data": [b"\xff", b""],
        }.items():
            self.write("odd.parquet", labelled(odd=values, x=[3, 1]))
            message = f"odd.parquet: column 'odd': it holds {contents}"
            self.assertIn(message, self.refusal(f"train --data odd.parquet {QUICK}"))
            self.assert_same_model("plain.csv", "odd.parquet", f"{QUICK} --ignore odd")
            self.assertEqual(self.kept("odd.parquet", "x"), ["3", "1"])
            self.assertIn(message, self.refusal("predict model.bin odd.parquet --keep odd"))

    def test_damage_is_found_in_the_columns_that_are_read_and_no_others(self) -> None:
        table = make_shop(600)
        self.write("shop.csv", table)
        path = self.write("shop.parquet", table, row_group_size=400, write_page_checksum=True)
        chunk = pyarrow.parquet.read_metadata(path).row_group(1).column(0)
        damaged = bytearray(path.read_bytes())
        damaged[chunk.dictionary_page_offset + 100] ^= 1
        path.write_bytes(damaged)
        self.assertIn(
            "shop.parquet: row 401: column 'price': the Parquet data is damaged",
            self.refusal(f"train --data shop.parquet {QUICK}"),
        )
        self.assert_same_model("shop.csv", "shop.parquet", f"{QUICK} --ignore price")

    def test_a_file_that_is_cut_off_or_has_a_bad_footer(self) -> None:
        whole = self.write("shop.parquet", make_shop(100)).read_bytes()
        for size in (5, len(whole) // 2, len(whole) - 1):
            log = self.refusal(f"train {QUICK}", whole[:size])
            self.assertIn("<stdin>: the Parquet file is cut off", log)
        log = self.refusal(f"train {QUICK}", whole[:-8] + b"\xff\xff\xff\x7fPAR1")
        self.assertIn("<stdin>: the Parquet data is damaged", log)

    def test_a_changed_byte_gives_scores_or_a_message(self) -> None:
        whole = self.write("shop.parquet", make_shop(50), compression="none", store_schema=False)
        self.model(f"--data shop.parquet {QUICK}")
        draw = random.Random(0)
        for _ in range(40):
            damaged = bytearray(whole.read_bytes())
            place = draw.randrange(len(damaged))
            damaged[place] = draw.randrange(256)
            done = subprocess.run(
                [os.environ["BOOSTBIN"], "predict", self.folder / "model.bin"],
                input=damaged,
                capture_output=True,
                timeout=60,
            )
            if done.returncode == 0:
                self.assertEqual(done.stdout.count(b"\n"), 51, place)
            else:
                self.assertEqual(done.returncode, 1, place)
                self.assertIn(b"<stdin>", done.stderr, place)

    def test_format_and_the_keys_of_csv(self) -> None:
        self.write_both("shop", make_shop(100))
        expected = self.model(f"--data shop.parquet {QUICK} --format parquet")
        command = f"--data shop.parquet {QUICK} --skip-rows 3 --header false --comment s"
        self.assertEqual(self.model(command), expected)
        self.assertIn("without --header or --skip-rows or", self.run_binary(f"train {command}")[1])
        command = f"--data shop.parquet {QUICK} --encoding utf-16 --quote none"
        self.assertEqual(self.model(command), expected)
        self.assertIn("without --encoding or --quote", self.run_binary(f"train {command}")[1])
        log = self.refusal(f"train --data shop.csv {QUICK} --format parquet")
        self.assertIn("shop.csv: this is not a Parquet file", log)
        log = self.refusal(f"train --data shop.parquet {QUICK} --format csv")
        self.assertIn("shop.parquet: this is a Parquet file", log)
