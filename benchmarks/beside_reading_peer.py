"""polarqa and the peer on the same rows, in one run, for quality and speed. Run it on an idle machine."""

import argparse
from pathlib import Path

from reading_peer import Peer

from polarqa import Reader
from polarqa.evaluation.datasets import DataFolder
from polarqa.evaluation.measures import MEASURES, Evaluation
from polarqa.evaluation.systems import reader_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--limit", type=int, default=200, help="rows from each set")
    parser.add_argument("--measure", action="append", choices=MEASURES, help="only this one; can be repeated")
    parser.add_argument("--model", default="default")
    options = parser.parse_args()
    systems = [reader_system(Reader(options.model)), Peer()]
    for system in systems:
        system([{"question": "Is it warm?", "title": "", "text": "It is warm.\n\n# Later\n\nIt rains."}] * 4)
    runs = [Evaluation(DataFolder(options.data), system, options.limit) for system in systems]
    print("| measure | rows | polarqa | peer |\n|---|---|---|---|")
    for name in options.measure or MEASURES:
        ours, theirs = (run.score(name) for run in runs)
        print(f"| {ours.label} | {ours.rows} | {ours.summary()} | {theirs.summary()} |", flush=True)


if __name__ == "__main__":
    main()
