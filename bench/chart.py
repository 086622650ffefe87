"""Draw time and peak memory on each workload as an SVG, from the JSON lines of `speed train`."""

import argparse
import json
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

OURS, THEIRS = "#1f6fb2", "#b4b9bf"


def draw(axes: Any, results: list[dict[str, Any]], key: str, unit: str) -> None:
    """A pair of bars for each workload: boostbin's, and that of the peer that does best."""
    for place, result in enumerate(results):
        peer, figures = min(result["baselines"].items(), key=lambda item: item[1][key])
        bars = (("boostbin", result["boostbin"][key], OURS), (peer, figures[key], THEIRS))
        for shift, (name, value, colour) in zip((-0.2, 0.2), bars, strict=True):
            bar = axes.barh(place + shift, value, height=0.38, color=colour)
            text = f"{value:.1f}" if unit == "s" else f"{value:.0f}"
            axes.bar_label(bar, [f"{text} {unit}, {name}"], padding=4, fontsize=8)
    axes.set_yticks(range(len(results)), [result["workload"] for result in results])
    axes.set_ylim(len(results) - 0.5, -0.5)
    axes.margins(x=0.7)
    axes.set_xticks([])
    axes.tick_params(length=0)
    axes.spines[["top", "right", "bottom"]].set_visible(False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="JSON lines; a workload's last one counts")
    parser.add_argument("svg", type=Path)
    options = parser.parse_args()
    lines = map(json.loads, options.results.read_text().splitlines())
    latest = {line["workload"]: line for line in lines if line.get("case") == "train"}
    if not latest:
        parser.error(f"{options.results} has no results of the case train")

    # Text stays text, and equal results give equal bytes.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "boostbin"})
    figure = Figure(figsize=(9, 0.8 + 0.55 * len(latest)), layout="constrained")
    time, memory = figure.subplots(1, 2)
    draw(time, list(latest.values()), "seconds", "s")
    draw(memory, list(latest.values()), "peak_mb", "MB")
    time.set_title("From file to model", loc="left")
    memory.set_title("Peak memory", loc="left")
    figure.savefig(options.svg, metadata={"Date": None})


if __name__ == "__main__":
    main()
