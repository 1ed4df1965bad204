"""Strategies as opponents."""

import pickle

import numpy as np
from served import Table

import rulespec
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.workers import worker


def test_the_game_that_a_cluster_is_sent_has_its_strategies():
    game = rulespec.load("deck_builder")
    plan = Plan(("money", "draw_money"), 1, 100)
    here, there = (worker(one, plan).play(range(50)).outcomes for one in (game, pickle.loads(pickle.dumps(game))))
    np.testing.assert_array_equal(here, there)


def test_the_host_can_seat_a_strategy_and_it_keeps_its_seat(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Table("deck_builder", save="match.json") as table:
        form = table.room.watcher.form(table.room.match)
        assert {"money", "tuned_money", "draw_money"} <= set(form["seat_choices"])
        assert table.ask(table.host, "restart", seats=["human", "draw_money"], variants=[], options={}) is None
        assert table.room.match.seats == ("human", "draw_money")
    with Table("deck_builder", save="match.json") as table:
        assert table.room.match.seats == ("human", "draw_money")
