"""Checks decisions: rules with actions, and `chooses`."""

from __future__ import annotations

from dataclasses import dataclass, field

from interpreter.expressions import NO, YES, Expr, Local, Op, test, use
from interpreter.graph import Action, Offer, Pick, Tell, Text, Tone, can_be_made
from interpreter.things import NUMBER, TRUTH, thing
from rulespec.language.checker.coercion import is_open
from rulespec.language.checker.context import Context
from rulespec.language.checker.expressions import bound_name
from rulespec.language.checker.prose import about, yes_or_no
from rulespec.language.checker.scope import UNNAMED, Scope
from rulespec.language.document import Entry, Mapping, expanded
from rulespec.language.naming import joined, spaced
from rulespec.language.parser import parse_expression
from rulespec.language.report import AlreadyReported, Problem
from rulespec.language.syntax import Phrase


def is_decision(rule: Mapping) -> bool:
    return any(key in rule for key in ("actions", "pick", "by", "when", "label", "ask", "secret", "say"))


@dataclass
class Terms:
    """When an action is on offer, and what is picked for it."""

    entry: Entry
    keys: Mapping
    scope: Scope
    conditions: list[Expr] = field(default_factory=list)
    picks: list[Pick] = field(default_factory=list)
    last_resort: bool = False


def _terms(context: Context, rule: Entry, scope: Scope) -> list[Terms]:
    keys = expanded(rule, "do")
    if "actions" not in keys:
        return [_terms_of(context, Terms(rule, keys, scope))]
    for key in ("when", "pick", "label", "say", "do"):
        if beside := keys.entry(key):
            context.report.add(Problem("beside-actions", beside.key.at, key=key))
    found = []
    for entry in keys.mapping("actions"):
        with context.report.catching():
            found.append(_terms_of(context, Terms(entry, expanded(entry, "do"), scope)))
    return found


def _terms_of(context: Context, terms: Terms) -> Terms:
    report, outer, picked = context.report, terms.scope.still, []
    for code in terms.keys.scalars("pick"):
        # Until the pick is known to be sound, its name is one whose problem has been reported.
        picked.append(code.words.partition(" ")[0] if " in " in code.words else UNNAMED)
        before, terms.scope = terms.scope, terms.scope.without(picked[-1:])
        with report.catching():
            terms.picks.append(pick(context, parse_expression(code), before.still))
            terms.scope = before.with_local(terms.picks[-1].local)
    with report.catching():
        when = terms.keys.scalar("when")
        terms.last_resort = when is not None and when.words == "otherwise"
        for part in _conjuncts(parse_expression(when)) if when and not terms.last_resort else ():
            early = [
                one for one in part.walk() if one.is_name(*picked) and one.word not in context.names.visible(outer)
            ]
            if early and not any(
                bound_name(one) == early[0].word for one in part.walk() if one.form in ("where", "comprehension")
            ):
                try:
                    context.expressions.expect(part, outer, TRUTH)
                except Problem as problem:
                    raise (
                        Problem("when-before-pick", early[0].at, name=early[0].word)
                        if problem.at == early[0].at
                        else problem
                    ) from None
            # The wrapper keeps the condition's own words at hand, for `why`.
            terms.conditions.append(Expr(Op.CAST, TRUTH, context.expressions.expect(part, outer, TRUTH), at=part.at))
    return terms


def _conjuncts(phrase: Phrase) -> list[Phrase]:
    return [*_conjuncts(phrase.parts[0]), phrase.parts[1]] if phrase.form == "and" else [phrase]


def pick(context: Context, phrase: Phrase, scope: Scope) -> Pick:
    expressions, circle = context.expressions, scope.frame.circle if scope.frame else None
    head = phrase.parts[0] if phrase.form == "where" else phrase
    name = bound_name(head)
    if name is None or head.form != "in" or head.parts[1].form != "of":
        binder = expressions.binder(phrase, scope)
        binder.local.circle = circle
        return Pick(binder.local, binder.among, phrase.at)
    size, source = head.parts[1].parts
    among = expressions.set(source, scope)
    if is_open(among.type):
        raise Problem("unknown-kind", source.at)
    least, most = (
        expressions.expect(end, scope, NUMBER) for end in (size.parts if size.form == "between" else (size, size))
    )
    local = Local(name, among.type, circle=circle)
    condition = (
        expressions.expect(phrase.parts[1], scope.with_local(local).still, TRUTH) if phrase is not head else None
    )
    return Pick(local, among, phrase.at, (least, most), condition)


def _listing(picks: list[Pick]) -> Text:
    return tuple(part for one in picks for part in (", ", use(one.local)))[1:]


def decision(context: Context, rule: Entry, scope: Scope) -> None:
    expressions, flow, report = context.expressions, context.flow, context.report
    keys, at, circle = expanded(rule, "do"), rule.key.at, scope.flow.circle
    offer = Offer(rule.name, at, context.active_player(at), [], circle=circle, about=about(context, keys))
    with report.catching():
        by = keys.scalar("by")
        context.mentions_active |= by is None
        offer.actor = expressions.read(by, scope, thing(context.players)) if by else offer.actor
    with report.catching():
        ask = keys.scalar("ask")
        offer.prompt = expressions.text(ask, scope) if ask else ()
        offer.secret = yes_or_no(secret := keys.scalar("secret"))
        offer.announced = secret is not None and not offer.secret
    errors, every_terms = report.errors, _terms(context, rule, scope)
    if not every_terms and report.errors == errors:
        report.add(Problem("no-actions", at, name=rule.name))
    flow.leave(offer)
    for terms in every_terms:
        flow.here = then = flow.node()
        name, at = spaced(terms.entry.name), terms.entry.key.at
        words: Text = (
            (name,)
            if not terms.picks
            else _listing(terms.picks)
            if terms.entry is rule
            else (name + " ", *_listing(terms.picks))
        )
        with report.catching():
            label = terms.keys.scalar("label")
            words = expressions.text(label, terms.scope) if label else words
        with report.catching():
            if story := terms.keys.scalar("say"):
                flow.add(Tell(Tone.STORY, expressions.text(story, terms.scope), story.at, circle, offer.actor))
        tell = Tell(Tone.CHOICE, words, at, circle, offer.actor)
        offer.actions.append(
            Action(
                terms.entry.name,
                at,
                tell,
                then,
                terms.conditions,
                terms.picks,
                terms.last_resort,
                about(context, terms.keys),
            )
        )
        context.rulebook.run(terms.keys, terms.scope)


def has_choices(context: Context, rule: Entry, scope: Scope, phrase: Phrase) -> Expr:
    found, errors = NO, context.report.errors
    for terms in _terms(context, rule, scope)[::-1]:
        possible = can_be_made(terms.picks)
        if possible is None:
            raise Problem("can-subsets", phrase.at)
        for condition in terms.conditions[::-1]:
            possible = condition if possible is YES else test(Op.AND, condition, possible)
        found = possible if found is NO else test(Op.OR, possible, found)
    if context.report.errors > errors:
        raise AlreadyReported
    return found


def chooses(context: Context, line: Phrase, scope: Scope) -> Scope:
    """`p chooses x in SET`, in the middle of a rule."""
    who, *phrases = line.parts
    label = phrases.pop().quoted if phrases[-1].form == "string" else None
    actor, circle = context.expressions.expect(who, scope, thing(context.players)), scope.flow.circle
    picks: list[Pick] = []
    for phrase in phrases:
        picks.append(pick(context, phrase, scope.still if picks else scope))
        picks[-1].local.circle = circle
        scope = scope.with_local(picks[-1].local)
    words = context.expressions.text(label, scope) if label else _listing(picks)
    nouns = [_noun(one.local) for one in picks]
    action = Action(
        "choose", line.at, Tell(Tone.CHOICE, words, line.at, circle, actor), context.flow.node(), picks=picks
    )
    rule = scope.flow.callers[-1][0] if scope.flow.callers else "choose"
    prompt = (f"Choose the {joined(nouns)}.",) if len(set(nouns)) == len(nouns) else ()
    offer = Offer(rule, line.at, actor, [action], prompt, secret=line.word != "chooses", circle=circle)
    context.flow.leave(offer, action.then)
    return scope


def _noun(picked: Local) -> str:
    """A name such as `p` means nothing to a player, so its kind speaks for it."""
    kind, is_set = picked.type.kind, picked.type.is_set
    if len(picked.name) > 2:
        return spaced(picked.name)
    return spaced(kind.plural if is_set else kind.name) if kind else "numbers" if is_set else "number"
