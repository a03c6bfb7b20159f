"""A real Ray cluster of two nodes on loopback, with the shipped model."""

import json
import os
import signal
import socket
import subprocess

import pytest

from polarqa import PolarqaError, RewriteJob


@pytest.fixture
def cluster(monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv(
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0"
    )  # Keeps the nodes on loopback, if set before the import.
    import ray
    from ray.cluster_utils import Cluster

    node = {"num_cpus": 1, "object_store_memory": 100_000_000}
    started = Cluster(
        initialize_head=True, head_node_args={**node, "node_ip_address": "127.0.0.1", "include_dashboard": False}
    )
    started.add_node(**node, node_ip_address="127.0.0.1")
    yield started
    ray.shutdown()
    started.shutdown()


def workers(cluster):
    """The cluster's own worker processes, which are children of its nodes."""
    nodes = [str(node.all_processes["raylet"][0].process.pid) for node in cluster.list_all_nodes()]
    found = subprocess.run(["pgrep", "-P", ",".join(nodes), "-f", "ray::MapWorker"], capture_output=True, text=True)
    return list(map(int, found.stdout.split()))


@pytest.mark.usefixtures("rewriter")
def test_two_workers_with_one_killed_midway_give_the_same_output(cluster, tmp_path, monkeypatch):
    rows = [
        {"question": f"Does it hold {size} cups?", "answer": "Yes" if size % 3 else "", "context": "Tavo Pot"}
        for size in range(2, 38)
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    monkeypatch.setattr(RewriteJob, "tasks_a_chunk", 3)
    alive = []

    def kill_one(done, _):
        if done == 9:
            alive.extend(workers(cluster))
            os.kill(alive[0], signal.SIGKILL)

    RewriteJob().run(tmp_path / "in.jsonl", tmp_path / "cluster.csv", ray=cluster.address, progress=kill_one)
    RewriteJob().run(tmp_path / "in.jsonl", tmp_path / "alone.csv")
    assert len(alive) == 2
    assert (tmp_path / "cluster.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()


def test_an_address_where_nothing_listens_is_refused(examples):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        address = f"127.0.0.1:{closed.getsockname()[1]}"
    with pytest.raises(PolarqaError, match="Nothing answers"):
        RewriteJob().run(examples / "replies.jsonl", ray=address)
