"""`rulespec lsp`"""

from __future__ import annotations

import gc
import sys

import click

from rulespec import extras


@click.command()
@click.option("--stdio", is_flag=True, expose_value=False, hidden=True)  # many editors add it
def lsp() -> None:
    """Help an editor with rules files: errors as you type, completion, renaming and more.

    Your editor starts this language server, and talks to it over standard input and output.

    Example: rulespec lsp
    """
    extras.require("editor", "pygls", "`rulespec lsp` needs pygls.")
    from rulespec.lsp.server import server

    gc.freeze()  # so that no collection goes through what was just imported
    with open(sys.stdout.fileno(), "wb", closefd=False) as replies:  # pygls closes what it is given
        server.start_io(stdout=replies)
