"""The ways to ask for a part of an expression or a statement: as a value, as a set, or as a given type."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from rulespec.language import tree
from rulespec.language.checker.coercion import as_members, as_truth, coerce, copies_named, is_open, settled
from rulespec.language.checker.mismatches import mismatch
from rulespec.language.checker.names import Names
from rulespec.language.checker.scope import Scope
from rulespec.language.document import Scalar
from rulespec.language.parser import parse_expression
from rulespec.language.report import Problem
from rulespec.language.syntax import Phrase, Syntax, bound_name
from rulespec_interpreter.graph.expressions import Expr, Local, contents, use
from rulespec_interpreter.graph.things import Form, Type, things


@dataclass(frozen=True)
class Binder:
    """`name in SET where ...`: a local, and the set that it ranges over."""

    local: Local
    among: Expr
    scope: Scope
    pauses: tree.Block = field(default_factory=list)  # of what is worked out for each member


class Operands(ABC):
    """Each form of expression checks its parts through this, and so needs to know of no other form."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.index = names.index

    @abstractmethod
    def check(self, phrase: Phrase, scope: Scope, hint: Type | None = None) -> Expr:
        """The expression as it stands, which may be a place. `hint` only helps to tell what a word or number means."""

    @abstractmethod
    def range_of(self, binder: Phrase, scope: Scope) -> Expr:
        """The set that the name in `name in SET ...` goes through."""

    def read(self, code: Scalar, scope: Scope, want: Type | None = None) -> Expr:
        phrase = parse_expression(code)
        return self.expect(phrase, scope, want) if want else self.value(phrase, scope)

    def expect(self, phrase: Phrase, scope: Scope, want: Type) -> Expr:
        return coerce(self.check(phrase, scope, want), want, phrase.at)

    def deferred(self, phrase: Phrase, scope: Scope, want: Type) -> tree.Deferred:
        pauses: tree.Block = []
        return tree.Deferred(pauses, self.expect(phrase, scope.pausing_in(pauses), want))

    def value(self, phrase: Phrase, scope: Scope, hint: Type | None = None) -> Expr:
        return settled(self.check(phrase, scope, hint))

    def set(self, phrase: Phrase, scope: Scope, hint: Type | None = None) -> Expr:
        """A set of any kind. A single thing counts as a set of one, but a number does not."""
        value = self.check(phrase, scope, hint)
        value = contents(value) if value.type.form is Form.PLACE else value
        if value.type.form in (Form.NUMBER, Form.TRUTH):
            raise mismatch(value.type, things(None), phrase.at)
        return copies_named(value) or as_members(value)

    def binder(self, phrase: Phrase, scope: Scope) -> Binder:
        name = bound_name(phrase)
        if name is None:
            raise Problem("wants-binder", phrase.at)
        among = self.range_of(phrase, scope)
        if is_open(among.type):
            raise Problem("unknown-kind", phrase.at)
        return Binder(self.introduce(name, among.type.member, scope), among, scope)

    def introduce(self, name: Phrase, type: Type, scope: Scope) -> Local:
        """Gives a type to the local name that is declared here."""
        local = Local(name.word, type)
        self.index.types[name.at].append(type)
        if symbol := self.index.local_at(name.at):
            scope.bound[symbol] = as_truth(use(local))
        return local

    def pair(self, left: Phrase, right: Phrase, scope: Scope, hint: Type | None = None) -> tuple[Expr, Expr]:
        """Two values that are meant to be alike. The less doubtful one says what the other means."""
        if self.is_doubtful(left) and not self.is_doubtful(right):
            second = self.check(right, scope, hint)
            return self.check(left, scope, second.type), second
        first = self.check(left, scope, hint)
        return first, self.check(right, scope, hint if is_open(first.type) else first.type)

    def is_doubtful(self, phrase: Phrase) -> bool:
        if phrase.form is Syntax.NAME:
            return not self.index.local_at(phrase.at) and phrase.word not in self.names.globals
        if phrase.form in (Syntax.BRACES, Syntax.SIGN, Syntax.BRACKETS):
            return all(map(self.is_doubtful, phrase.parts))
        return phrase.form in (Syntax.NUMBER, Syntax.STRING)
