"""Write a tabletop game's rules in a YAML file, then check, play and playtest them."""

from rulespec.batch import Batch, random_games
from rulespec.errors import Diagnostic, Error, RulesError, UsageError
from rulespec.game import Game, load
from rulespec.reports import Report, report
from rulespec.state import CHANCE, Choice, State
from rulespec.views import View

__all__ = [
    "CHANCE",
    "Batch",
    "Choice",
    "Diagnostic",
    "Error",
    "Game",
    "Report",
    "RulesError",
    "State",
    "UsageError",
    "View",
    "load",
    "random_games",
    "report",
]
