"""Checks what is offered in a decision: a rule with actions, `chooses`, and `can`."""

from __future__ import annotations

from collections.abc import Callable

from rulespec.language import tree
from rulespec.language.checker import endless, texts
from rulespec.language.checker.arguments import arguments_for
from rulespec.language.checker.coercion import is_open
from rulespec.language.checker.context import Context
from rulespec.language.checker.prompts import prompt_for
from rulespec.language.checker.prose import about, yes_or_no
from rulespec.language.checker.rules import rule_named
from rulespec.language.checker.scope import Scope
from rulespec.language.document import Entry, Mapping, Scalar, expanded
from rulespec.language.drawings import TURNED, TURNED_OR_FLIPPED
from rulespec.language.naming import spaced
from rulespec.language.parser import parse_expression
from rulespec.language.report import AlreadyReported, Problem
from rulespec.language.syntax import Phrase, Syntax, bound_name
from rulespec_interpreter.graph.expressions import NO, YES, Expr, Op, test, use
from rulespec_interpreter.graph.nodes import Pick, Text, can_be_made
from rulespec_interpreter.graph.things import NUMBER, TRUTH, thing


def is_decision(rule: Mapping) -> bool:
    return any(key in rule for key in ("actions", "pick", "by", "when", "label", "ask", "secret", "say"))


def decision(
    context: Context, rule: Entry, scope: Scope, check_body: Callable[[Scalar | None, Scope], tree.Block]
) -> tree.Decision:
    keys = expanded(rule, "do")
    at = rule.key.at
    report = context.report
    found = tree.Decision(at, context.active_player(at), about(context, keys))
    with context.catching():
        by = keys.scalar("by")
        context.mentions_active |= by is None
        found.actor = context.expressions.read(by, scope, thing(context.players)) if by else found.actor
    with context.catching():
        ask = keys.scalar("ask")
        found.prompt = texts.text(context, ask, scope) if ask else ()
        secret = keys.scalar("secret")
        found.secret = yes_or_no(secret) if secret else None
    errors = report.errors
    actions = _offered(context, rule, scope)
    if not actions and report.errors == errors:
        report.add(Problem("no-actions", at, name=rule.name))
    for action, action_keys in actions:
        _word(context, action, action_keys, scope, is_the_rule=action.at == at)
        with context.catching():
            action.body = check_body(action_keys.scalar("do"), scope)
        found.actions.append(action)
    return found


def _word(context: Context, action: tree.Action, keys: Mapping, scope: Scope, is_the_rule: bool) -> None:
    name = spaced(action.name.rpartition(".")[2] if is_the_rule else action.name)
    picked = _listing(action.picks)
    action.label = (picked if is_the_rule else (name + " ", *picked)) if picked else (name,)
    with context.catching():
        if label := keys.scalar("label"):
            action.label = texts.text(context, label, scope)
    with context.catching():
        if story := keys.scalar("say"):
            action.story = tree.Say(texts.text(context, story, scope), story.at)
    action.about = about(context, keys)


def _offered(context: Context, rule: Entry, scope: Scope) -> list[tuple[tree.Action, Mapping]]:
    """Each action with its keys, checked only as far as when it is on offer and what is picked for it."""
    keys = expanded(rule, "do")
    if "actions" not in keys:
        return [_terms(context, rule, scope.still)]
    for key in ("when", "pick", "label", "say", "do"):
        if beside := keys.entry(key):
            code = "steps-beside-actions" if key == "do" else "beside-actions"
            context.report.add(Problem(code, beside.key.at, key=key))
    found = []
    for entry in keys.mapping("actions"):
        with context.catching():
            found.append(_terms(context, entry, scope.still))
    return found


def _terms(context: Context, entry: Entry, scope: Scope) -> tuple[tree.Action, Mapping]:
    keys = expanded(entry, "do")
    action = tree.Action(entry.name, entry.key.at)
    for code in keys.scalars("pick"):
        with context.catching():
            action.picks.append(_pick(context, parse_expression(code), scope))
    picked = [code.words.partition(" ")[0] for code in keys.scalars("pick") if " in " in code.words]
    with context.catching():
        when = keys.scalar("when")
        action.last_resort = when is not None and when.words == "otherwise"
        for part in _conjuncts(parse_expression(when)) if when and not action.last_resort else ():
            action.conditions.append(_condition(context, part, picked, scope))
    return action, keys


def _condition(context: Context, phrase: Phrase, picked: list[str], scope: Scope) -> Expr:
    try:
        condition = context.expressions.expect(phrase, scope, TRUTH)
    except Problem as problem:
        early = next((part for part in phrase.walk() if part.at == problem.at and part.is_name(*picked)), None)
        if early and early.word not in context.names.visible(early):
            raise Problem("when-before-pick", early.at, name=early.word) from None
        raise
    return Expr(Op.QUOTE, TRUTH, condition, at=phrase.at)


def _conjuncts(phrase: Phrase) -> list[Phrase]:
    return [*_conjuncts(phrase.parts[0]), phrase.parts[1]] if phrase.form is Syntax.AND else [phrase]


def _pick(context: Context, phrase: Phrase, scope: Scope) -> Pick:
    expressions = context.expressions
    head = phrase.parts[0] if phrase.form is Syntax.WHERE else phrase
    name = bound_name(head)
    if name is None or head.form is not Syntax.IN or head.parts[1].form is not Syntax.OF:
        binder = expressions.binder(phrase, scope)
        return Pick(binder.local, endless.whole(binder.among, phrase.at), phrase.at)
    size, source = head.parts[1].parts
    among = endless.whole(expressions.set(source, scope), source.at)
    if is_open(among.type):
        raise Problem("unknown-kind", source.at)
    ends = size.parts if size.form is Syntax.BETWEEN else (size, size)
    least, most = (expressions.expect(end, scope, NUMBER) for end in ends)
    local = expressions.introduce(name, among.type, scope)
    condition = None if phrase is head else expressions.expect(phrase.parts[1], scope.still, TRUTH)
    return Pick(local, among, phrase.at, (least, most), condition)


def _listing(picks: list[Pick]) -> Text:
    """A pose names its piece too, and lies `at` the cell that is picked after it."""
    poses = [one for one in picks if not one.sizes and one.local.type.kind and one.local.type.kind.poses]
    pieces = [part.args[0].data for one in poses for part in one.among.walk() if _is_turning(part)]
    named = [one for one in picks if one.local not in pieces]
    parts: list[str | Expr] = []
    for earlier, one in zip([None, *named], named, strict=False):
        is_its_place = earlier in poses and one.local.type.kind is not None and one.local.type.kind.board is not None
        parts += [" at " if is_its_place else ", ", use(one.local)]
    return tuple(parts[1:])


def _is_turning(part: Expr) -> bool:
    return part.op is Op.LOOKUP and part.data[0] in (TURNED, TURNED_OR_FLIPPED) and part.args[0].op is Op.LOCAL


def can(context: Context, phrase: Phrase, scope: Scope) -> Expr:
    if phrase.form is not Syntax.CALL:
        raise Problem("can", phrase.at)
    rule = rule_named(context, phrase.parts[0])
    if not is_decision(expanded(rule.entry, "do")):
        raise Problem("can", phrase.at)
    if rule in context.asked:
        raise Problem("circular", phrase.at, name=rule.entry.name)
    arguments = arguments_for(rule.parameters, phrase)
    inner = Scope({name: context.expressions.check(argument, scope) for name, argument in arguments.items()})
    context.asked.add(rule)
    try:
        return _has_choices(context, rule.entry, inner, phrase)
    finally:
        context.asked.remove(rule)


def _has_choices(context: Context, rule: Entry, scope: Scope, phrase: Phrase) -> Expr:
    found = NO
    errors = context.report.errors
    for action, _ in _offered(context, rule, scope)[::-1]:
        possible = can_be_made(action.picks)
        if possible is None:
            raise Problem("can-subsets", phrase.at)
        for condition in action.conditions[::-1]:
            possible = condition if possible is YES else test(Op.AND, condition, possible)
        found = possible if found is NO else test(Op.OR, possible, found)
    if context.report.errors > errors:
        raise AlreadyReported
    return found


def chooses(context: Context, line: Phrase, scope: Scope) -> tree.Chooses:
    """`p chooses x in SET`, in the middle of a rule."""
    who, *phrases = line.parts
    label = phrases.pop().quoted if phrases[-1].form is Syntax.STRING else None
    actor = context.expressions.expect(who, scope, thing(context.players))
    picks: list[Pick] = []
    for phrase in phrases:
        picks.append(_pick(context, phrase, scope.still if picks else scope))
    words = texts.text(context, label, scope) if label else _listing(picks)
    secret = None if line.word == "chooses" else line.word.startswith("secretly")
    return tree.Chooses(actor, picks, words, prompt_for(picks, words), secret, line.at)
