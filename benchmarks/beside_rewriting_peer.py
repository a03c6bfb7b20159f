"""polarqa's rewriter and plain T5 on the same rows, in one run. The first run trains the peer."""

import argparse
from pathlib import Path

from rewriting_peer import RewritingPeer

from polarqa import Rewriter
from polarqa.evaluation.datasets import DataFolder
from polarqa.evaluation.statements import MEASURES, SPEEDS, RewritingEvaluation
from polarqa.evaluation.systems import rewriter_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--model", default="default")
    parser.add_argument("--peer-rows", type=int, help="train the peer on only this many rows")
    parser.add_argument("--limit", type=int, help="a fixed sample of this many rows")
    options = parser.parse_args()
    data = DataFolder(options.data)
    systems = [rewriter_system(Rewriter(options.model)), RewritingPeer(data, options.peer_rows)]
    runs = [RewritingEvaluation(data.rows("statements/dev"), system, options.limit) for system in systems]
    print("| measure | polarqa | peer |\n|---|---|---|")
    for name in (*MEASURES, *SPEEDS):
        ours, theirs = (next(run.scores(name)) for run in runs)
        print(f"| {ours.label} | {ours.summary()} | {theirs.summary()} |", flush=True)


if __name__ == "__main__":
    main()
