"""Workers that get stuck, a clock that is set back, and a machine that behaves like macOS."""

import time
from types import SimpleNamespace

import psutil
import pytest
from celery.worker import state

from allfours.celery import app
from allfours.health import worker_heartbeats
from allfours.runtime import workers
from tests.support.sites import Site


class ReservedTask:
    """A stand-in for a task that a worker has taken and not finished."""

    def __init__(self, name, queue):
        self.id, self.delivery_info = name, {"routing_key": queue}
        state.requests[name] = self
        state.reserved_requests.add(self)


def test_a_worker_whose_every_slot_is_stuck_stops_counting_as_alive(tasks, monkeypatch):
    now = [0]
    monkeypatch.setattr(workers, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(state, "requests", {})
    monkeypatch.setattr(state, "reserved_requests", set())
    monkeypatch.setattr(worker_heartbeats, "record", lambda names, _: shown.extend(names))
    step, shown = workers.HeartbeatStep(None), []

    def alive_at(second):
        now[0], shown[:] = second, []
        step.beat(["bots", "jobs"], slots=2)
        return shown

    ReservedTask("a", "bots")
    ReservedTask("another worker's", "results")
    assert alive_at(0) == alive_at(100) == ["worker:bots", "worker:jobs"]
    second = ReservedTask("b", "jobs")
    assert alive_at(100) == alive_at(129) == ["worker:bots", "worker:jobs"]
    assert alive_at(131) == ["worker:jobs"]
    assert alive_at(2000) == []
    state.reserved_requests.remove(second)
    assert alive_at(2001) == ["worker:bots", "worker:jobs"]


def test_the_sweep_goes_on_when_the_clock_is_set_back(tasks, time_machine, monkeypatch):
    now, queued = [1000], []
    monkeypatch.setattr(workers, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(workers.Scheduler, "producer", None)
    monkeypatch.setattr(workers.Scheduler, "apply_async", lambda _, entry, **options: queued.append(entry.task))
    beat = workers.Scheduler(app)
    assert (beat.tick(), beat.tick(), queued) == (5, 5, worker_heartbeats.sweep_names())
    time_machine.move_to(time.time() - 3600)
    now[0] += 5
    assert (beat.tick(), queued) == (5, worker_heartbeats.sweep_names() * 2)


#: This start-up script imitates macOS, which spawns processes and allows few open files.
LIKE_MACOS = """
import billiard, resource
billiard.set_start_method("spawn")
resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
"""


@pytest.mark.slow
def test_a_site_works_where_processes_are_spawned_and_start_with_few_files(servers, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(LIKE_MACOS)
    with Site(tmp_path, services=servers, ALLFOURS_PACE="0.02", PYTHONPATH=str(tmp_path)) as site:
        site.start()
        assert site.finished(site.bot_knockout(2, house_rules={"target": 2})[1])
        soft, hard = psutil.Process(site.processes["web"].pid).rlimit(psutil.RLIMIT_NOFILE)
        assert soft == min(hard, 65_536)
    assert "Traceback" not in site.log, site.log
