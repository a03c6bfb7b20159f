import errno
import subprocess
import sys
import time
from random import Random

import echo_job
import pytest
from echo_job import EchoJob

from polarqa import PolarqaError
from polarqa.jobs.journal import Journal, journal_for


@pytest.fixture
def table(tmp_path):
    (tmp_path / "in.csv").write_text("question,answer\n" + "".join(f"Is it {row}?,Yes\n" for row in range(600)))
    return tmp_path / "in.csv"


@pytest.fixture
def whole(table):
    EchoJob().run(table, table.with_name("whole.csv"))
    return table.with_name("whole.csv").read_bytes()


def stopped(table, after, job=EchoJob()):  # noqa: B008
    def stop(done, _):
        if done == after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        job.run(table, table.with_name("out.csv"), progress=stop)


def first_report(table, job=EchoJob()):  # noqa: B008
    reports = []
    job.run(table, table.with_name("out.csv"), progress=lambda done, _: reports.append(done))
    return reports[0]


def test_a_job_killed_at_random_points_ends_as_an_unbroken_one(table, whole):
    output, random = table.with_name("out.csv"), Random(0)
    for size in sorted(random.sample(range(100, 50_000), 4)):
        process = subprocess.Popen([sys.executable, echo_job.__file__, table, output])
        while sum(path.stat().st_size for path in table.parent.glob("*.unfinished")) < size:
            assert process.poll() is None
            time.sleep(0.001)
        process.kill()
        process.wait()
        assert not output.exists()
    subprocess.run([sys.executable, echo_job.__file__, table, output], check=True)
    assert output.read_bytes() == whole
    assert {path.name for path in table.parent.iterdir()} == {"in.csv", "out.csv", "whole.csv"}


@pytest.mark.parametrize("cut", [1, 2, 40])
def test_a_half_written_result_is_done_again(table, whole, cut):
    stopped(table, after=100)
    (journal,) = table.parent.glob("*.unfinished")
    journal.write_bytes(journal.read_bytes()[:-cut])
    assert first_report(table) == 99
    assert table.with_name("out.csv").read_bytes() == whole


@pytest.mark.parametrize("step", ["polarqa.jobs.journal.Journal.append", "polarqa.tables.output.os.fsync"])
def test_a_full_disk_keeps_the_earlier_output_and_resumes(table, whole, monkeypatch, step):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    output = table.with_name("out.csv")
    output.write_text("earlier")
    stopped(table, after=100)
    with monkeypatch.context() as patch:
        patch.setattr(step, fail)
        with pytest.raises(PolarqaError, match=r"No space left on device\. The same command will resume"):
            EchoJob().run(table, output)
    assert output.read_text() == "earlier"
    assert first_report(table) >= 100
    assert output.read_bytes() == whole


def test_a_changed_input_starts_again(table):
    stopped(table, after=100)
    table.write_text(table.read_text().replace("Is it 7?", "Is it 8?"))
    assert first_report(table) == 0
    assert "Is it 7?" not in table.with_name("out.csv").read_text()


def test_a_run_with_other_options_leaves_the_unfinished_one_whole(table):
    stopped(table, after=100)
    stopped(table, after=5, job=EchoJob(prefix=False))
    assert first_report(table) == 100


def test_two_jobs_cannot_write_one_output(table):
    with journal_for(table.with_name("out.csv"), ""), pytest.raises(PolarqaError, match="Another job"):
        EchoJob().run(table, table.with_name("out.csv"))


def test_a_journal_of_format_1_opens(tmp_path):
    (tmp_path / "journal").write_bytes(b'{"format": 1}\n{"verdict": "yes"}\n')
    with (tmp_path / "journal").open("ab+") as file:
        assert list(Journal(file).results()) == [{"verdict": "yes"}]
