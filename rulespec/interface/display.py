"""Lets a notebook display an object, without the object's module knowing how it is drawn."""

from collections.abc import Callable
from typing import Any, ClassVar


class Displayed:
    __slots__ = ()
    as_html: ClassVar[Callable[[Any], str]]  # `rulespec/__init__.py` supplies it

    def _repr_html_(self) -> str:
        return Displayed.as_html(self)
