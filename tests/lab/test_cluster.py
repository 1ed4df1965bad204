"""Runs on a real Dask scheduler, with two workers on loopback."""

from contextlib import closing

import pytest
from lab_runs import ask, timeless

import rulespec
from rulespec.playtest import runs, scheduling
from rulespec.playtest.cluster import Cluster
from rulespec.playtest.plan import Plan

distributed = pytest.importorskip("distributed")


def test_a_cluster_gives_the_local_result_even_if_a_worker_dies(monkeypatch):
    monkeypatch.setattr(scheduling, "_CLUSTER_SECONDS", 0.02)
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as local:
        address, command = (
            local.scheduler_address,
            ["playtest", "pig", "--bots", "random", "--games", 5000, "--seed", 1],
        )
        assert timeless(ask(*command, "--cluster", address)) == timeless(ask(*command))

        game, plan = rulespec.load("goofspiel"), Plan(("mcts:50", "greedy"), 1, 100, watched=True)
        doomed, numbers, ended = local.workers[0].process.process._process, [], []

        def end_a_worker(first, outcomes, courses):
            numbers.extend(range(first, first + len(outcomes)))
            if first > 100 and not ended:
                ended.append(first)
                doomed.kill()

        with closing(Cluster(address)) as cluster:
            there = runs.Runner(cluster=cluster).run(game, plan, runs.Quota(1500), listener=end_a_worker)
    here = runs.Runner().run(game, plan, runs.Quota(1500))
    assert ended[0] < 1000 and numbers == list(range(1500))
    assert there.tally.results == here.tally.results
    assert {name: vars(one) for name, one in there.ratios.items()} == {
        name: vars(one) for name, one in here.ratios.items()
    }


@pytest.mark.parametrize("address", ["127.0.0.1:x:y", "127.0.0.1:x", "nonsense://127.0.0.1:1"])
def test_a_malformed_address_is_refused_before_a_client_is_made(address, monkeypatch):
    monkeypatch.setattr(distributed, "Client", None)
    assert address in ask("playtest", "pig", "--cluster", address, status=2)["error"]
