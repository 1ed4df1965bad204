"""Says how strong a report's bot is, and whether it is too weak to draw advice from."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import fmean

from rulespec.bots.names import read_name
from rulespec.language.naming import counted, joined
from rulespec.playtest.experiments.playtest import Playtest
from rulespec.playtest.experiments.rivals import is_behind
from rulespec.playtest.figures import lead_of_first_bot, mean_payoffs
from rulespec.playtest.presentation.headings import bots_explained
from rulespec.playtest.presentation.wording import Caveat, number, written
from rulespec.playtest.running.contest import Match
from rulespec.playtest.running.runs import Run
from rulespec.playtest.statistics.intervals import COMPARISONS

_MANY_DRAWS = 0.1
_NO_ADVICE = "So this report gives no advice that rests on how the bots play."


def weakness_in_words(playtest: Playtest) -> Iterator[Caveat]:
    plan = playtest.main.plan
    bot = plan.bots[0]
    beaten = [trial for trial in _trials(playtest) if is_behind(trial)]
    if plan.has_default_bots and plan.is_random:
        yield Caveat(
            "This game is too slow for a quick report with bots that try to win, and random play can mislead. "
            f"{_NO_ADVICE} For a longer look, try `--bots mcts:50 --games 100 --full`."
        )
    elif playtest.is_weak:
        lost = [match for match in _matches(playtest) if match.trails_by(0)]
        records = [f"wins {_record(trial)}" for trial in beaten] or [f"scored {_score(match)}" for match in lost]
        rival = beaten[-1].plan.bots[1] if beaten else lost[-1].rival
        more = ", or more `--training`" if read_name(bot).kind == "learned" else ""
        yield Caveat(
            f"`{bot}` plays this game badly: it does worse than a simpler bot, and {joined(records)}. "
            f"{_NO_ADVICE} Try `--bots {rival} --full`{more}."
        )
    elif beaten:
        rivals = joined(f"`{trial.plan.bots[1]}`" for trial in beaten)
        yield Caveat(f"`{bot}` does a little worse than {rivals}, so it may miss the finer points of this game.")


def strength_in_words(playtest: Playtest) -> Iterator[str]:
    yield from _skill_in_words(playtest)
    tried = {trial.plan.bots[1] for trial in _trials(playtest) if not trial.is_cooperative}
    if matches := [match for match in _matches(playtest) if match.rival not in tried]:
        scores = "; ".join(map(_score, matches))
        rivals = bots_explained([match.rival for match in matches])
        yield f"In a short contest to pick the bot, `{matches[0].bot}` scored {scores}. {rivals}"
    elif tried == {"random"} and playtest.main.plan.bots[0] == "learned":
        yield "Bots that search are too slow at this game to be tried against `learned`."
    yield from _passed_over_learner(playtest)


def _passed_over_learner(playtest: Playtest) -> Iterator[str]:
    """Why the usual bot does not play."""
    contest = playtest.main.plan.contest
    if not contest or read_name(contest.winner).kind not in ("mcts", "greedy"):
        return
    if lost := [match for match in contest.matches if read_name(match.bot).kind == "learned" and match.trails_by(0)]:
        yield (
            f"The bot that teaches itself a game lost a short contest: `{lost[-1].bot}` scored {_score(lost[-1])}. "
            "With more `--training`, it may win and play this report."
        )
    else:
        yield f"This game is too large or too slow for the bot that teaches itself, so `{contest.winner}` plays."


def _matches(playtest: Playtest) -> list[Match]:
    """Those of the contest that its winner played."""
    contest = playtest.main.plan.contest
    return [match for match in contest.matches if match.bot == contest.winner] if contest else []


def _score(match: Match) -> str:
    own, theirs = (number(score, True) for score in (match.score.value, match.fair_share))
    return f"{own} where `{match.rival}` scored {theirs} ({counted(match.games, 'game')})"


def _skill_in_words(playtest: Playtest) -> Iterator[str]:
    trials = _trials(playtest)
    if not trials or playtest.main.is_cooperative:
        yield from _team_strength(trials)
        return
    records = f"one `{trials[0].plan.bots[0]}` bot {_gets(trials)} {'; '.join(map(_record, trials))}."
    if any(lead_of_first_bot(trial, COMPARISONS).is_above(0) for trial in trials):
        yield f"Skill matters: {records}"
    elif any(lead_of_first_bot(trial).is_above(0) for trial in trials):
        yield f"Skill probably matters: {records}"
    else:
        yield f"After {counted(trials[0].tally.games, 'game')}, it is not sure that skill matters: {records}"


def _team_strength(trials: list[Run]) -> Iterator[str]:
    if trials:
        shares = (f"{_wins(trial)} beside `{trial.plan.bots[1]}`" for trial in trials)
        yield f"With simpler bots for partners, one `{trials[0].plan.bots[0]}` bot {_gets(trials)} {'; '.join(shares)}."


def _trials(playtest: Playtest) -> list[Run]:
    return [trial for trial in playtest.skill if trial.tally.games]


def _gets(trials: list[Run]) -> str:
    return "earns" if trials[0].tally.payoffs else "wins"


def _wins(trial: Run) -> str:
    if payoffs := mean_payoffs(trial.tally, "bot"):
        return f"an average payoff of {written(payoffs[0])}"
    return written(trial.tally.share(trial.tally.wins_by_bot()[0]), True)


def _record(trial: Run) -> str:
    draws = trial.tally.draws() / trial.tally.games
    drawn = f", drawing {number(draws, True)}" if draws > _MANY_DRAWS and not trial.tally.payoffs else ""
    _, *rivals = trial.tally.wins_by_bot()
    # At a larger table, or with shared wins, an even share is not a half.
    is_needed = len(rivals) > 1 and not trial.tally.payoffs
    theirs = f" bots that win {number(fmean(rivals) / trial.tally.games, True)} each" if is_needed else ""
    return f"{_wins(trial)} against `{trial.plan.bots[1]}`{theirs}{drawn}"
