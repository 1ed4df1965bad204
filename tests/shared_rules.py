"""Has the builder reach every rule through a call, as it does in a game too large to write them out."""

from unittest.mock import patch

from rulespec.language.builder.calls import Calls


def sharing_every_rule():
    def calls(flow, call_graph, shared):
        return Calls(flow, call_graph, {one for one in call_graph.calls if not one.runs_together})

    return patch("rulespec.language.builder.game.Calls", calls)
