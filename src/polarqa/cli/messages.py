"""Messages and progress, which go to standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from polarqa.display.quotes import printable

if TYPE_CHECKING:
    from polarqa.jobs.work import Progress, Summary

_QUIET_SECONDS = 2
_LOG_INTERVAL_SECONDS = 30


def warn(message: str) -> None:
    print(f"polarqa: {printable(message)}", file=sys.stderr)


@contextmanager
def progress_bar(label: str, total: int, done: int = 0) -> Iterator[Callable[[float], None]]:
    """Yields the function that advances it. Quick jobs show nothing, and a log gets a line now and then."""
    is_live = sys.stderr.isatty()
    with tqdm(
        desc=label,
        total=total,
        initial=done,
        leave=False,
        delay=_QUIET_SECONDS if is_live else _LOG_INTERVAL_SECONDS,
        mininterval=0.1 if is_live else _LOG_INTERVAL_SECONDS,
        maxinterval=2 * _LOG_INTERVAL_SECONDS,
        bar_format="{desc} {percentage:3.0f}% |{bar:20}| {n:.0f} of {total}, {remaining} left",
    ) as bar:

        def advance(amount: float) -> None:
            bar.update(min(amount, total - bar.n))

        yield advance


def run_job(label: str, output: Path | None, job: Callable[[Path | None, "Progress"], "Summary"]) -> None:
    """With a progress bar and a closing count. `job` takes the output's path, which is None for standard output."""
    target = None if output == Path("-") else output
    with ExitStack() as stack:
        bars: list[Callable[[float], None]] = []

        def report(done: int, total: int) -> None:
            if bars:
                bars[0](1)
            else:
                bars.append(stack.enter_context(progress_bar(label, total, done)))

        try:
            summary = job(target, report)
        except KeyboardInterrupt:
            warn("Stopped. The same command will resume." if target else "Stopped.")
            raise
    print(summary, file=sys.stderr)
