"""What every job is: tasks in, one result each, on this machine or a cluster."""

import hashlib
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import ClassVar

from polarqa import __version__
from polarqa.errors import missing_extra
from polarqa.jobs.cluster_address import prepare_for
from polarqa.jobs.journal import Journal
from polarqa.runtime.model import NETWORKS, Model
from polarqa.tables.rows import Row

REVIEW_BELOW = 0.7

Worker = Callable[[Iterable[Row]], Iterator[Row]]
Progress = Callable[[int, int], None]
"""Called with how many tasks are finished, and how many there are."""

_TASKS_AHEAD_A_THREAD = 4


@dataclass(frozen=True, kw_only=True)
class Job(ABC):
    """Its fields are its settings. It holds no model, so that it can be sent to a worker."""

    tasks_a_chunk: ClassVar[int]
    """How many a cluster's worker takes at a time."""
    model: str = "default"
    device: str = "cpu"

    @abstractmethod
    def load(self) -> Worker: ...

    def signature(self) -> str:
        model = Model.find(self.model)
        builds = [model.build_folder(network).name for network in NETWORKS]
        return hashlib.sha256(f"{__version__} {self!r} {builds} {model.settings}".encode(errors="replace")).hexdigest()


@dataclass
class Summary:
    """A job's closing count."""

    outcomes: Counter[str] = field(default_factory=Counter)
    """By verdict or polarity."""
    errors: int = 0
    to_review: int = 0

    def count(self, result: Row) -> Row:
        if result.get("error"):
            self.errors += 1
        else:
            self.outcomes[result.get("verdict") or result["polarity"]] += 1
            self.to_review += needs_review(result)
        return result

    def __str__(self) -> str:
        outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in self.outcomes.most_common()) or "No results"
        errors = f"{self.errors:,} could not be done{': see the `error` column' if self.errors else ''}"
        return f"{outcomes}. {self.to_review:,} to review. {errors}."


def needs_review(result: Row) -> bool:
    is_doubtful = result.get("verdict") == "mixed" or (result.get("confidence") or 0) < REVIEW_BELOW
    return bool(is_doubtful or (result.get("polarity") and result["problems"]))


def run(job: Job, tasks: Iterable[Row], ray: str | None) -> Iterator[Row]:
    if ray is None:
        return job.load()(tasks)
    prepare_for(ray)
    with missing_extra("ray", "--ray"):
        from polarqa.jobs.cluster import run_on_cluster

    return run_on_cluster(job, tasks, ray)


def finish(
    job: Job, tasks: Iterable[Row], total: int, journal: Journal, ray: str | None, progress: Progress | None
) -> None:
    """`tasks` are those that the journal lacks."""
    report = progress or (lambda done, total: None)
    report(journal.count, total)
    for result in run(job, tasks, ray) if journal.count < total else ():
        journal.append(result)
        report(journal.count, total)


def in_order(work: Callable[[Row], Row], tasks: Iterable[Row], threads: int) -> Iterator[Row]:
    """`map` on several threads, which never runs far ahead of its consumer."""
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Row]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(work, task))
            while pending and (len(pending) > threads * _TASKS_AHEAD_A_THREAD or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
