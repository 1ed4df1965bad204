"""Write a tabletop game's rules in a YAML file, then check, play and playtest them."""

from importlib import import_module
from typing import TYPE_CHECKING

from rulespec.display import Displayed

# Each name is loaded when it is first used, so that the command can answer Ctrl-C from its very start.
_HOMES = {
    "batch": ["Batch", "random_games"],
    "errors": ["Diagnostic", "Error", "RulesError", "UsageError"],
    "game": ["Game", "load"],
    "reports": ["Report", "report"],
    "state": ["CHANCE", "Choice", "State"],
    "views": ["View"],
}
_EXTRAS = ("pettingzoo", "testing")

Displayed.as_html = lambda shown: import_module("rulespec.notebook").as_html(shown)

if TYPE_CHECKING:
    from rulespec.batch import Batch as Batch
    from rulespec.batch import random_games as random_games
    from rulespec.errors import Diagnostic as Diagnostic
    from rulespec.errors import Error as Error
    from rulespec.errors import RulesError as RulesError
    from rulespec.errors import UsageError as UsageError
    from rulespec.game import Game as Game
    from rulespec.game import load as load
    from rulespec.reports import Report as Report
    from rulespec.reports import report as report
    from rulespec.state import CHANCE as CHANCE
    from rulespec.state import Choice as Choice
    from rulespec.state import State as State
    from rulespec.views import View as View
else:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        if name in _EXTRAS:
            return import_module(f"rulespec.{name}")
        for home, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"rulespec.{home}"), name))
        raise AttributeError(f"module 'rulespec' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
