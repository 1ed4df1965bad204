"""The heavy parts that a plain install leaves out, and how to get them."""

from __future__ import annotations

import sys
from importlib.util import find_spec

from rulespec.errors import UsageError


class MissingExtra(UsageError):
    pass


def require(extra: str, module: str, need: str) -> None:
    """`need` is a sentence that says what needs the module."""
    if find_spec(module) is None:
        # A bare `pip` could be another Python's, which would install it where rulespec cannot find it.
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        raise MissingExtra(f'{need} To install it, run:\n{python} -m pip install "rulespec[{extra}]"')
