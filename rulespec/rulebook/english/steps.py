"""Words statements as a list of steps. Narration, and branches that the options rule out, are left out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from rulespec.language.document import Scalar
from rulespec.language.naming import joined
from rulespec.language.parser import parse_statements
from rulespec.language.syntax import ParsedStatement, Phrase, Syntax, bound_name, loop_parts
from rulespec.language.tokens import YES_OR_NO
from rulespec.rulebook.english.assignments import assignment
from rulespec.rulebook.english.calls import call_of_a_rule, written_out
from rulespec.rulebook.english.locals import local_name
from rulespec.rulebook.english.names import capitalised, sentence, words
from rulespec.rulebook.english.phrases import Phrasing
from rulespec.rulebook.english.sets import NounPhrase
from rulespec.rulebook.markup import bullets
from rulespec.table.grammar import YOU, does

_LATER_ARMS = (Syntax.ELSE_IF, Syntax.ELSE)
_NOTHING = "Nothing happens."
_PATTERNS = {
    Syntax.MOVE: "move {} to {}",
    Syntax.MOVE_AT: "slide {} into {}, at position {} from the left",
    Syntax.MOVE_UNDER: "put {} at the bottom of {}",
    Syntax.SWAP: "swap {} with {}",
    Syntax.SHUFFLE: "shuffle {}",
    Syntax.END_TURN: "the turn ends at once",
    Syntax.CHECK_ENDINGS: "see whether the game has ended",
    Syntax.REVEAL_CHOICES: "everyone shows their choice, and does the rest in seat order",
    Syntax.FORGET_POSITIONS: "from now on, the positions so far do not count as having come up",
    Syntax.STOP: "skip the rest of this rule",
    Syntax.PRIVATELY: "in private, unseen by all but {}",
    Syntax.DEPENDING: "depending on {}",
}


def steps(phrasing: Phrasing, code: Scalar) -> list[str]:
    return list(_block(phrasing, parse_statements(code)[0]))


def picked(phrasing: Phrasing, picks: list[Phrase]) -> tuple[str, Phrasing]:
    """What is chosen, and the words for the lines that follow."""
    chosen = []
    for pick in picks:
        name = bound_name(pick)
        clause, *conditions = pick.parts if pick.form is Syntax.WHERE else (pick,)
        if name and clause.form is Syntax.IN and _is_yes_or_no(clause.parts[1]):
            phrasing = phrasing.calling(name.word, f"“{words(name.word)}”")
            tests = "".join(f", where {phrasing.condition(one)}" for one in conditions)
            chosen.append(f"yes or no, for “{words(name.word)}”{tests}")
        elif name and clause.form is Syntax.IN and (subset := clause.parts[1]).form is Syntax.OF:
            members = phrasing.members(subset.parts[1])
            phrasing = phrasing.calling(name.word, f"the chosen {phrasing.nouns(subset.parts[1])[1]}")
            tests = "".join(f" where {phrasing.condition(one)}" for one in conditions)
            chosen.append(_so_many(phrasing, subset.parts[0], members.one, members.many) + tests)
        else:
            members = phrasing.members(pick, "the")
            phrasing = members.inside
            chosen.append(_one_of(members))
    return "; then ".join(chosen), phrasing


def _one_of(members: NounPhrase) -> str:
    """What it is called comes last, unless its condition speaks of it."""
    if not members.alias.startswith("the ") or members.alias in members.test:
        return members.any
    return f"{replace(members, alias='').any}{',' if members.test or ',' in members.where else ''} as {members.alias}"


def _is_yes_or_no(among: Phrase) -> bool:
    answers = [part for part in among.parts if part.is_name("yes", "no")] if among.form is Syntax.BRACES else []
    return among.is_name(YES_OR_NO) or len(answers) > 1


def _block(phrasing: Phrasing, block: list[ParsedStatement]) -> Iterator[str]:
    for position, statement in enumerate(block):
        line = statement.line
        if line.form is Syntax.IF:
            later = takewhile(lambda one: one.line.form in _LATER_ARMS, block[position + 1 :])
            yield from _branches(phrasing, [statement, *later])
        elif line.form is Syntax.CHOOSES:
            picks = [part for part in line.parts[1:] if part.form is not Syntax.STRING]
            chooser = phrasing.value(line.parts[0])
            chosen, phrasing = picked(phrasing, picks)
            manner = "".join(f"{word} " for word in line.word.split() if word in ("secretly", "openly"))
            yield sentence(f"{manner}choose {chosen}" if chooser == YOU else f"{chooser} {manner}chooses {chosen}")
        elif line.form is Syntax.LET:
            name, value = line.parts
            symbol = phrasing.lexicon.symbol(name)
            called = local_name(phrasing.lexicon, symbol) if symbol else words(name.word)
            yield sentence(f"find {called}: {phrasing.value(value)}")
            phrasing = phrasing.calling(name.word, called)
        elif line.form in _LATER_ARMS:
            continue
        elif statement.body:
            header, inside = _header(phrasing, line)
            body = list(_block(inside, statement.body))
            is_needed = body or line.form is Syntax.CASE  # or "any other" would seem to cover it
            yield from [_nested(phrasing, header, body or [_NOTHING])] if is_needed else []
        elif line.form is not Syntax.SAY:
            yield sentence(simple_step(phrasing, line))


def _branches(phrasing: Phrasing, arms: list[ParsedStatement]) -> Iterator[str]:
    worded: list[tuple[Phrase | None, list[str]]] = []
    for arm in arms:
        holds = phrasing.lexicon.truth(arm.line.parts[0]) if arm.line.parts else True
        if holds is not False:
            worded.append((None if holds else arm.line.parts[0], list(_block(phrasing, arm.body))))
        if holds:
            break
    while worded and not worded[-1][1]:
        worded.pop()
    for position, (condition, body) in enumerate(worded):
        if condition:
            header = f"{'otherwise, if' if position else 'if'} {phrasing.condition(condition)}"
            yield _nested(phrasing, header, body or [_NOTHING])
        else:
            yield from [_nested(phrasing, "otherwise", body)] if position else body


def _nested(phrasing: Phrasing, header: str, body: list[str]) -> str:
    step = body[0]
    if len(body) > 1 or "\n" in step or ": " in step or step.startswith(("If ", "For ", "As long as ")):
        return f"{capitalised(header)}:\n{bullets(body)}"
    if re.split(r"[ ']", step)[0] not in phrasing.lexicon.proper_names:
        step = step[0].lower() + step[1:]
    is_short = header.startswith(("if ", "otherwise", "as long as ")) and "," not in header.removeprefix("otherwise,")
    return f"{capitalised(header)}{',' if is_short else ':'} {step}"


def _header(phrasing: Phrasing, line: Phrase) -> tuple[str, Phrasing]:
    match line.form:
        case Syntax.FOR:
            clause, start = loop_parts(line)
            members = phrasing.members(clause)
            order = ", in turn order" if "player" in members.noun else ""
            order += f", starting with {phrasing.value(start)}" if start else ""
            return f"for {members.each}{order}", members.inside
        case Syntax.TOGETHER:
            members = phrasing.members(line.parts[0])
            return f"all at once, and unseen until all have chosen, for {members.each}", members.inside
        case Syntax.REPEAT_TIMES:
            return f"do this {_so_many(phrasing, line.parts[0], 'time', 'times')}", phrasing
        case Syntax.REPEAT_UNTIL if phrasing.lexicon.truth(line.parts[0]) is False:
            return "over and over", phrasing
        case Syntax.REPEAT_UNTIL:
            return f"as long as {phrasing.condition(line.parts[0], False)}", phrasing
        case Syntax.CASE if line.parts[0].is_name("otherwise"):
            return "for any other", phrasing
        case Syntax.CASE:
            return f"for {joined(map(phrasing.value, line.parts), 'or')}", phrasing
    return simple_step(phrasing, line), phrasing


def simple_step(phrasing: Phrasing, line: Phrase) -> str:
    parts = line.parts
    match line.form:
        case Syntax.ASSIGN:
            return assignment(phrasing, parts[0], line.word, parts[1])
        case Syntax.DRAW:
            return _draw(phrasing, line)
        case Syntax.SHOW if parts[0].quoted:
            return f"tell {phrasing.value(parts[1])}: “{phrasing.text(parts[0].quoted, '({})')}”"
        case Syntax.SHOW:
            return f"show {phrasing.value(parts[0])} to {phrasing.value(parts[1])}"
        case Syntax.GOES_NEXT:
            return (
                "you take the next turn"
                if parts[0].is_name("active")
                else f"the next turn goes to {phrasing.value(parts[0])}"
            )
        case Syntax.PASS:
            phrasing.lexicon.mention(parts[0])
            return f"all at once, each player passes their {words(parts[0].word)} to the {parts[1].word}"
        case Syntax.TAKES_TURN:
            return does(phrasing.value(parts[0]), "takes a turn")
        case Syntax.BARE if parts[0].form in (Syntax.CALL, Syntax.FIELD_CALL):
            step = written_out(phrasing, parts[0])
            return simple_step(*step) if step else call_of_a_rule(phrasing, parts[0])
    pattern = _PATTERNS.get(line.form, "")
    if pattern and pattern.count("{}") == len(parts):
        return pattern.format(*map(phrasing.value, parts))
    return phrasing.lexicon.as_code(line)


def _so_many(phrasing: Phrasing, number: Phrase, one: str, many: str) -> str:
    said = phrasing.enclosed(number)
    if re.fullmatch(r"\d+( to \d+)?", said):
        return f"{said} {one if said == '1' else many}"
    return f"{said} {many}" if number.form is Syntax.BETWEEN else f"as many {many} as {said}"


def _draw(phrasing: Phrasing, line: Phrase) -> str:
    source, target, *refill = map(phrasing.value, line.parts[1:])
    amount = _so_many(phrasing, line.parts[0], *phrasing.nouns(line.parts[1]))
    drawn = f"draw {amount} from {source} to {target}"
    if line.word:
        drawn += ", if there is one" if amount.startswith("1 ") else ", or as many as there are"
    return drawn + "".join(f". Whenever {source} is empty, first shuffle {one} into it" for one in refill)
