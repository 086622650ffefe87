"""Time, peak memory and test loss of boostbin and its peers, run in turn on the same cores.

boostbin's time is that of its whole process. A ratio is to the best of the baselines that were run:
speed to the fastest, memory to the leanest, and loss to the lowest.

cases:
  train      file to model on the five workloads: 100 rounds of depth 8 (the default)
  default    the five with no settings, against the peers' 100 rounds
  sampling   10% of dense's rows by gradient, and 20% of mixed's and multiclass's, against all rows
  shared     one tree for all classes, to the peer's test loss: on classes, and letter from --data
  predict    scoring dense's training file, against XGBoost with polars
  latency    scoring one row with a model of 100 trees, as a process and down an open pipe
  explain    SHAP values of dense's first test rows, against XGBoost's pred_contribs
  real       adult, flights and letter from --data: 500 rounds of depth 6
  scale      ten times the rows of dense (a file of 5.5 GB)
  threads    dense, and letter from --data, against one thread
  avx2       dense without AVX-512
  crowded    dense beside a busy process, and with four times as many threads as cores
  memory     dense under --memory-limit 64MB, against all in memory
  cache      from a bin cache of dense to the first round, against reading the CSV
  ranks      dense on MPI ranks of one thread each, against as many threads in one process
"""

import argparse
import os
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import common_parser, names, record
from jobs import Figures, Job, Runner
from steal import TOLERATED_SHARE, least_disturbed

CASES = tuple(line.split()[0] for line in __doc__.partition("cases:\n")[2].splitlines())
WORKLOADS = ("dense", "mixed", "multiclass", "wide", "sparse")
REAL_SETS = ("adult", "flights", "letter")
PEERS = ("xgboost", "lightgbm", "lightgbm-quantized", "catboost")
# More than one where they are close.
FASTEST_PEERS = {
    "dense": ("lightgbm-quantized",),
    "mixed": ("lightgbm-quantized",),
    "multiclass": ("lightgbm-quantized",),
    "wide": ("lightgbm-quantized", "catboost"),
    "sparse": ("xgboost",),
    "classes": ("lightgbm-quantized",),
} | dict.fromkeys(REAL_SETS, PEERS[:3])
# With rows in turns, the fraction that is drawn from each turn.
TURN_SAMPLE = 0.4
SHARED_FLAGS = ("--class-trees", "shared")


@dataclass(frozen=True)
class Comparison:
    title: str
    ours: Job
    baselines: dict[str, Job] = field(default_factory=dict)
    # Shown, but not part of any ratio.
    beside: dict[str, Job] = field(default_factory=dict)

    def jobs(self) -> list[Job]:
        return [*self.baselines.values(), *self.beside.values(), self.ours]


def comparisons(case: str, options: argparse.Namespace) -> Iterator[Comparison]:
    def peers(job: Job) -> dict[str, Job]:
        chosen = PEERS if options.all_peers else FASTEST_PEERS[job.workload]
        return {peer: replace(job, learner=peer) for peer in chosen}

    dense = Job("boostbin", "dense", options.threads)
    if case in ("train", "real"):
        usual = dense if case == "train" else replace(dense, rounds=500, depth=6)
        for workload in WORKLOADS if case == "train" else REAL_SETS:
            job = replace(usual, workload=workload)
            yield Comparison("file to model", job, peers(job))
    elif case == "default":
        for job in (replace(dense, workload=workload) for workload in WORKLOADS):
            yield Comparison("no settings", replace(job, rounds=0), peers(job))
    elif case == "sampling":
        for workload, sample in (("dense", 0.1), ("mixed", 0.2), ("multiclass", 0.2)):
            whole = replace(dense, workload=workload)
            job = replace(whole, sample=sample)
            beside = {f"{peer}, sampled": own for peer, own in peers(job).items()}
            title = f"{sample:.0%} of the rows"
            yield Comparison(title, job, peers(whole), beside if options.all_peers else {})
            turns = round(TURN_SAMPLE / sample)
            in_turns = replace(job, sample=TURN_SAMPLE, flags=("--row-turns", str(turns)))
            yield Comparison(f"{title}, in turns", in_turns, peers(whole))
    elif case == "shared":
        for workload in ("classes", *(["letter"] if options.data else [])):
            job = replace(dense, workload=workload)
            for name, peer in peers(job).items():
                shared = replace(job, flags=SHARED_FLAGS, until=peer)
                yield Comparison("shared trees", shared, {name: peer})
    elif case == "predict":
        job = replace(dense, action="predict")
        yield Comparison("file to predictions", job, {"xgboost": replace(job, learner="xgboost")})
    elif case == "latency":
        yield Comparison("one row", replace(dense, action="predict one row"))
        yield Comparison("one row down a pipe", replace(dense, action="pipe one row"))
    elif case == "explain":
        job = replace(dense, action="explain")
        yield Comparison("file to SHAP values", job, {"xgboost": replace(job, learner="xgboost")})
    elif case == "scale":
        yield Comparison("ten times the rows", replace(dense, size=10), {"usual rows": dense})
    elif case == "threads":
        letter = replace(dense, workload="letter", rounds=500, depth=6)
        for job in (dense, *([letter] if options.data else [])):
            alone = replace(job, threads=1)
            yield Comparison(f"{job.threads} threads", job, {"one thread": alone})
    elif case == "avx2":
        yield Comparison("no AVX-512", replace(dense, simd="avx2"), peers(dense))
    elif case == "crowded":
        crowd = replace(dense, threads=4 * dense.threads)
        yield Comparison("a busy neighbour", replace(dense, neighbour=True), {"idle": dense})
        yield Comparison(f"{crowd.threads} threads", crowd, {"idle": dense})
    elif case == "memory":
        yield Comparison("within 64 MB", replace(dense, memory_limit="64MB"), {"in memory": dense})
    elif case == "cache":
        cached = replace(dense, action="start", cached=True)
        reading = {"reading the CSV": replace(dense, action="load")}
        beside = {"reading the cache": replace(cached, action="load")}
        yield Comparison("cache to first round", cached, reading, beside)
    elif case == "ranks":
        ranks = replace(dense, ranks=dense.threads, threads=1)
        yield Comparison(f"{ranks.ranks} ranks", ranks, {"one process": dense})


def measure_in_turn(runner: Runner, jobs: list[Job], repeats: int) -> dict[Job, Figures]:
    """Medians. Taking turns spreads any drift in the machine's speed over all the jobs."""
    runs: dict[Job, list[Figures]] = {job: [] for job in jobs}
    for _ in range(repeats):
        for job, figures in runs.items():
            figures.append(least_disturbed(partial(runner.measure, job)))
            print(f"[{job.learner} {figures[-1]['seconds']:.3g} s]", file=sys.stderr, flush=True)
    return {
        job: {key: statistics.median(run[key] for run in figures) for key in figures[0]}
        for job, figures in runs.items()
    }


def ratios(ours: Figures, baselines: list[Figures]) -> Figures:
    result = {}
    for key, name in (("seconds", "time"), ("peak_mb", "memory"), ("loss", "loss")):
        if theirs := [figures[key] for figures in baselines if key in figures]:
            result[name] = ours[key] / min(theirs)
    return {"speed": 1 / result["time"], **result} if result else {}


def report(case: str, comparison: Comparison, measured: dict[Job, Figures], output: Path) -> None:
    ours = measured[comparison.ours]
    baselines = {name: measured[job] for name, job in comparison.baselines.items()}
    beside = {name: measured[job] for name, job in comparison.beside.items()}
    result = ratios(ours, list(baselines.values()))
    workload = comparison.ours.workload
    heading = f"{workload}: {comparison.title}"
    print(f"\n{heading:36}{'seconds':>10}{'peak MB':>10}{'test loss':>11}")
    for name, figures in {"boostbin": ours, **baselines, **beside}.items():
        peak = f"{figures['peak_mb']:.0f}" if "peak_mb" in figures else ""
        loss = f"{figures['loss']:.5f}" if "loss" in figures else ""
        print(f"  {name:34}{figures['seconds']:10.4g}{peak:>10}{loss:>11}", flush=True)
    if "rounds" in ours:
        print(f"  boostbin took {ours['rounds']:.0f} rounds")
    if result:
        print("  ratios:", ", ".join(f"{key} {ratio:.4g}" for key, ratio in result.items()))
    if (stolen := max(figures["stolen"] for figures in measured.values())) > TOLERATED_SHARE:
        print(f"  these times are unreliable: the host took up to {stolen:.0%} of them")
    line = {"case": case, "workload": workload, "title": comparison.title, "ratios": result}
    record(output, {**line, "boostbin": ours, "baselines": baselines, "beside": beside})


def parse_options() -> argparse.Namespace:
    parser = common_parser(__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help="from the list above, or all")
    parser.add_argument("--only", type=names, help="these workloads or sets")
    parser.add_argument("--repeats", type=int, default=3, help="runs in a median (default 3)")
    parser.add_argument("--all-peers", action="store_true", help="not only the fastest")
    parser.add_argument("--data", type=Path, help="the folder of real sets, as for accuracy")
    parser.add_argument("--workloads", type=Path, help="keep them here; those found are reused")
    parser.add_argument("--seed", type=int, default=1, help="of the workloads generated")
    parser.add_argument("--scale", type=float, default=1, help="times the rows generated")
    options = parser.parse_args()
    options.cases = CASES if options.cases == ["all"] else options.cases or ["train"]
    if not set(options.cases) <= set(CASES):
        parser.error(f"the cases are {', '.join(CASES)}, or all")
    if not set(options.only or ()) <= set(FASTEST_PEERS):
        parser.error(f"--only takes {', '.join(FASTEST_PEERS)}")
    if "real" in options.cases and not options.data:
        parser.error("the case real needs --data")
    if min(options.repeats, options.threads) < 1:
        parser.error("--repeats and --threads are at least 1")
    return options


def main() -> None:
    options = parse_options()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.threads])
    with TemporaryDirectory() as scratch:
        runner = Runner(options, Path(scratch))
        by_workload: dict[str, list[tuple[str, Comparison]]] = {}
        for case in options.cases:
            for comparison in comparisons(case, options):
                workload = comparison.ours.workload
                if not options.only or workload in options.only:
                    by_workload.setdefault(workload, []).append((case, comparison))
        # A job that several comparisons have is run for them all.
        for group in by_workload.values():
            jobs = [job for _, comparison in group for job in comparison.jobs()]
            measured = measure_in_turn(runner, jobs, options.repeats)
            for case, comparison in group:
                report(case, comparison, measured, options.output)


if __name__ == "__main__":
    main()
