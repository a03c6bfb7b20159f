"""Time and peak memory of whole commands, from a short lease to 3,000 pages. Run it on an idle Linux machine."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from polarqa.evaluation.datasets import DataFolder
from polarqa.evaluation.long_documents import PAGE_CHARACTERS

LEASE = Path(__file__).parent.parent / "examples" / "lease.txt"
QUESTION = "Can I sublet the flat?"


def run(*arguments: str) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "polarqa", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"polarqa {' '.join(arguments)} failed.")
    return time.perf_counter() - started, usage.ru_maxrss / 1000


def report(label: str, *arguments: str, repeats: int = 3) -> None:
    seconds, megabytes = zip(*(run(*arguments) for _ in range(repeats)), strict=True)
    print(f"| {label} | {median(seconds):.2f} s | {max(megabytes):,.0f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets, whose articles fill the long documents")
    data = DataFolder(parser.parse_args().data)
    run("models", "--download")
    print("| command | time | peak memory |\n|---|---|---|")
    report("`--help`", "--help")
    report("one question, the example lease", "ask", QUESTION, str(LEASE))
    # Loaded late: a child's peak memory starts from its parent's.
    articles = "\n".join(data.articles.values())
    with tempfile.TemporaryDirectory() as folder:
        for pages in (30, 300, 3000):
            path = Path(folder, "long.txt")
            path.write_text(f"{articles[: pages * PAGE_CHARACTERS]}\n\n{LEASE.read_text('utf-8')}", encoding="utf-8")
            report(f"one question, {pages:,} pages", "ask", QUESTION, str(path), repeats=1)


if __name__ == "__main__":
    main()
