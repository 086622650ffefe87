"""Time and peak memory with no settings, on generated reviews in growing numbers.

A review has 5 to 75 words out of 200,000, drawn by Zipf's law. A tenth of the words lean one way or
the other, and the label is a coin that they bias.
"""

import math
import random
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import common_parser, names, record, run

VOCABULARY = 200_000


def write_reviews(path: Path, rows: int) -> None:
    draws = random.Random(1)
    letters = "abcdefghijklmnopqrstuvwxyz"
    words = ["".join(draws.choices(letters, k=draws.randint(3, 9))) for _ in range(VOCABULARY)]
    leanings = {word: draws.gauss(0, 1) for word in words[::10]}
    frequencies = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))
    with path.open("w") as file:
        print("review,liked", file=file)
        for _ in range(rows):
            review = draws.choices(words, cum_weights=frequencies, k=draws.randint(5, 75))
            margin = sum(leanings.get(word, 0) for word in set(review))
            liked = draws.random() < 1 / (1 + math.exp(-margin))
            print(" ".join(review), int(liked), sep=",", file=file)


def main() -> None:
    parser = common_parser(__doc__)
    parser.add_argument("--rows", type=names, default="100000,1000000", help="with commas")
    options = parser.parse_args()
    print(f"{'reviews':>10}{'file MB':>10}{'seconds':>10}{'peak MB':>10}")
    with TemporaryDirectory() as folder:
        table = Path(folder) / "reviews.csv"
        for rows in map(int, options.rows):
            write_reviews(table, rows)
            flags = ["--label", "liked", "--threads", options.threads, *options.flags]
            command = [options.binary, "train", "--data", table, "--model", "-", *flags]
            trained = run(command, discard=True)
            size = table.stat().st_size / 2**20
            print(
                f"{rows:10}{size:10.0f}{trained.seconds:10.1f}{trained.peak_mb:10.0f}", flush=True
            )
            figures = {"seconds": trained.seconds, "peak_mb": trained.peak_mb}
            record(options.output, {"reviews": rows, **figures})


if __name__ == "__main__":
    main()
