"""Messages and progress, which go to standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from polarqa.display.quotes import printable

_QUIET_SECONDS = 2
_LOG_INTERVAL_SECONDS = 30


def warn(message: str) -> None:
    print(f"polarqa: {printable(message)}", file=sys.stderr)


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[float], None]]:
    """Yields the function that advances it. Quick jobs show nothing, and a log gets a line now and then."""
    is_live = sys.stderr.isatty()
    with tqdm(
        desc=label,
        total=total,
        leave=False,
        delay=_QUIET_SECONDS if is_live else _LOG_INTERVAL_SECONDS,
        mininterval=0.1 if is_live else _LOG_INTERVAL_SECONDS,
        maxinterval=2 * _LOG_INTERVAL_SECONDS,
        bar_format="{desc} {percentage:3.0f}% |{bar:20}| {n:.0f} of {total}, {remaining} left",
    ) as bar:

        def advance(amount: float) -> None:
            bar.update(min(amount, total - bar.n))

        yield advance
