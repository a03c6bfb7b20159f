"""Table jobs beside the bare batch call and at ten times the rows, and a checklist beside separate questions."""

import argparse
import json
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

from footprint import LEASE, run

from polarqa import RewriteJob, Rewriter
from polarqa.evaluation.datasets import DataFolder


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def table(path: Path, rows: list[dict], count: int) -> str:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(row)}\n" for row in islice(cycle(rows), count))
    return str(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--rows", type=int, default=128, help="rows to time")
    options = parser.parse_args()
    data = DataFolder(options.data)
    rows = [row for row in data.rows("public/mcauley/appliances") if row["questionType"] == "yes/no" and row["answer"]]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Rows with no answer reach no model, so that large tables can be measured in seconds.
        unanswered = [{**row, "answer": ""} for row in rows]
        for count in (20_000, 200_000):
            taken, megabytes = run(
                "rewrite", table(folder / "in.jsonl", unanswered, count), "-o", str(folder / "out.csv")
            )
            print(f"{count:,} rows with no answer: {taken:.1f} s, {megabytes:,.0f} MB", flush=True)
        questions = list(dict.fromkeys(row["question"] for row in data.rows("evidence/contracts.dev")))
        (folder / "questions.txt").write_text("\n".join(questions), encoding="utf-8")
        together, _ = run("checklist", str(folder / "questions.txt"), str(LEASE), "-o", str(folder / "out.xlsx"))
        apart = sum(run("ask", question, str(LEASE))[0] for question in questions)
        print(
            f"{len(questions)} questions: {together:.1f} s as a checklist, {apart:.1f} s as separate commands",
            flush=True,
        )
        path = table(folder / "in.jsonl", rows, options.rows)
        bare = seconds(lambda: Rewriter().rewrite_many(rows[: options.rows]))
        job = seconds(lambda: RewriteJob().run(path, folder / "out.csv"))
        print(f"{options.rows} rows, loading included: {bare:.1f} s by rewrite_many, {job:.1f} s as a table job")


if __name__ == "__main__":
    main()
