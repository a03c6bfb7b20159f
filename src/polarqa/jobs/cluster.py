"""Runs a job's tasks on Ray Data. The workers need polarqa installed, and no access to the job's files."""

import json
import logging
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from polarqa.errors import PolarqaError
from polarqa.jobs.work import Job
from polarqa.tables.rows import Row


class _Feeder:
    """Lives beside the job's files, and hands each chunk of tasks to whichever worker asks for it."""

    def __init__(self, folder: str) -> None:
        self._folder = Path(folder)

    def chunk(self, number: int) -> str:
        return (self._folder / str(number)).read_text(encoding="ascii")


class _Worker:
    def __init__(self, job: Job, feeder: Any) -> None:
        self._work, self._feeder = job.load(), feeder

    def __call__(self, numbers: dict[str, Any]) -> dict[str, list[str]]:
        chunks = (json.loads(ray.get(self._feeder.chunk.remote(int(number)))) for number in numbers["id"])
        return {"results": [json.dumps(list(self._work(chunk))) for chunk in chunks]}


def run_on_cluster(job: Job, tasks: Iterable[Row], address: str) -> Iterator[Row]:
    """One worker for each node, since a model uses every core that it finds. Ray redoes a lost worker's chunks."""
    try:
        ray.init(address, ignore_reinit_error=True, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError) as error:
        raise PolarqaError(f"Cannot reach a Ray cluster at {address}. Start one with `ray start --head`.") from error
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order, context.enable_progress_bars = True, False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    cores = [node["Resources"]["CPU"] for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
    if not cores:
        raise PolarqaError(f"The Ray cluster at {address} has no node with a CPU to work on.")
    with TemporaryDirectory() as folder:
        remaining, count = iter(tasks), 0
        for count, chunk in enumerate(iter(lambda: list(islice(remaining, job.tasks_a_chunk)), []), 1):
            Path(folder, str(count - 1)).write_text(json.dumps(chunk), encoding="ascii")
        here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
        feeder = (
            ray.remote(_Feeder)
            .options(num_cpus=0, scheduling_strategy=here, max_restarts=-1, max_task_retries=-1)
            .remote(folder)
        )
        results = ray.data.from_items(
            [{"id": number} for number in range(count)], override_num_blocks=count
        ).map_batches(
            _Worker,
            fn_constructor_args=(job, feeder),
            batch_size=None,
            compute=ray.data.ActorPoolStrategy(
                min_size=1, max_size=len(cores), initial_size=len(cores), max_tasks_in_flight_per_actor=2
            ),
            num_cpus=min(cores),
            num_gpus=int(job.device == "cuda"),
        )
        try:
            for batch in results.iter_batches(batch_size=1, prefetch_batches=0):
                yield from json.loads(batch["results"][0])
        except ray.exceptions.RayError as error:
            raise PolarqaError(f"A worker on the cluster failed: {str(error).strip().splitlines()[-1]}") from error
