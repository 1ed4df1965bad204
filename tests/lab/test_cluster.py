"""Runs on a real Dask scheduler, with its workers on loopback."""

import socket
import socketserver
import threading
import time
from contextlib import closing, contextmanager, suppress

import pytest
from lab_runs import ask, timeless

import rulespec
from rulespec.playtest.running import cluster as clustering
from rulespec.playtest.running import runs, scheduling
from rulespec.playtest.running.cluster import Cluster
from rulespec.playtest.running.csv_rows import CsvRows
from rulespec.playtest.running.plan import Plan

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")


def test_a_cluster_gives_the_local_result_even_if_a_worker_dies(monkeypatch):
    monkeypatch.setattr(scheduling, "_CLUSTER_SECONDS", 0.02)
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    impatient = dask.config.set({"distributed.comm.timeouts.connect": "5s"})  # with the worker that is dead
    with impatient, distributed.LocalCluster(**options) as local:
        address, command = (
            local.scheduler_address,
            ["playtest", "pig", "--bots", "random", "--games", 5000, "--seed", 1],
        )
        assert timeless(ask(*command, "--cluster", address)) == timeless(ask(*command))

        game, plan = rulespec.load("goofspiel"), Plan(("mcts:50", "greedy"), 1, 100, is_measured=True)
        doomed, numbers, ended = local.workers[0].process.process._process, [], []

        def end_a_worker(first, outcomes, metrics):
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


@pytest.fixture
def small_cluster():
    options = {"processes": False, "protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as local:
        yield local


@contextmanager
def far_away(address, seconds):
    """Gives another address for a scheduler, from which every answer comes so much later, and a way to cut it off."""
    host, port = address.removeprefix("tcp://").split(":")
    links = []

    def relay(source, sink, delay):
        with suppress(OSError):
            while data := source.recv(1 << 20):
                time.sleep(delay)
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Delaying(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection((host, int(port))) as onward:
                links.append(self.request)
                threading.Thread(target=relay, args=(self.request, onward, 0), daemon=True).start()
                relay(onward, self.request, seconds)

    def cut_off():
        proxy.shutdown()
        proxy.socket.close()
        for link in links:
            with suppress(OSError):
                link.shutdown(socket.SHUT_RDWR)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Delaying) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"tcp://127.0.0.1:{proxy.server_address[1]}", cut_off
        finally:
            cut_off()


def test_results_that_are_slow_to_download_still_arrive(small_cluster, monkeypatch):
    monkeypatch.setattr(scheduling, "_POLL_SECONDS", 0.01)
    glances, is_done_soon = iter(range(3000)), scheduling._is_done_soon

    def glance(task):
        assert next(glances, None) is not None, "the run hangs"
        return is_done_soon(task)

    monkeypatch.setattr(scheduling, "_is_done_soon", glance)
    command = "playtest", "pig", "--bots", "random", "--games", 300, "--seed", 1
    with far_away(small_cluster.scheduler_address, 0.05) as (address, _):
        assert timeless(ask(*command, "--cluster", address)) == timeless(ask(*command))


@pytest.mark.parametrize("words", ["no workers left", "was lost"])
def test_a_cluster_that_is_gone_is_named_and_its_games_are_reported(small_cluster, monkeypatch, tmp_path, words):
    monkeypatch.setattr(clustering, "_SECONDS_BETWEEN_COUNTS", 0)
    add, sheet = CsvRows.add, tmp_path / "games.csv"
    with far_away(small_cluster.scheduler_address, 0) as (address, cut_off):

        def add_and_lose_the_cluster(self, first, outcomes, metrics):
            add(self, first, outcomes, metrics)
            if not first:
                monkeypatch.setattr(clustering, "_PATIENCE", 0.2)
                cut_off() if words == "was lost" else small_cluster.scale(0)

        monkeypatch.setattr(CsvRows, "add", add_and_lose_the_cluster)
        options = "--bots", "random", "--games", 10**12, "--csv", sheet
        report = ask("playtest", "pig", *options, "--cluster", address, status=2)
    assert words in report["error"] and report["interrupted"]
    assert report["games"] == len(sheet.read_text().splitlines()) - 1 > 0


@pytest.mark.parametrize("address", ["127.0.0.1:x:y", "127.0.0.1:x", "nonsense://127.0.0.1:1"])
def test_a_malformed_address_is_refused_before_a_client_is_made(address, monkeypatch):
    monkeypatch.setattr(distributed, "Client", None)
    assert address in ask("playtest", "pig", "--cluster", address, status=2)["error"]


def test_what_a_bot_has_learned_travels_with_the_games(small_cluster):
    command = ["playtest", "pig", "--bots", "learned", "--training", 0.002, "--games", 300, "--seed", 1]
    assert timeless(ask(*command, "--cluster", small_cluster.scheduler_address)) == timeless(ask(*command))


def test_the_worth_of_things_is_the_same_on_a_cluster(small_cluster, rules_file):
    game = rules_file("""
        players: 2
        kinds: {prize: [gold, tin, lead]}
        state: {player.score: 0..99}
        rules:
          turn:
            pick: p in prizes
            do: active.score += random(0..3) + (3 if p is gold else 0)
        end:
          over: {when: turn_number is 4, winner: most(p.score for p in players)}
        progress: player.score
        """)
    command = "playtest", game, "--bots", "greedy", "--full", "--games", 200, "--seed", 1
    there = ask(*command, "--cluster", small_cluster.scheduler_address)
    assert timeless(there) == timeless(ask(*command)) and "`gold` is too strong" in there["to_change"][0]
