"""The `rulespec` command: lists the commands, and turns every failure into a message and an exit status."""

from __future__ import annotations

import errno
import io
import os
import sys
import traceback
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from rulespec.cli import output
from rulespec.cli.check import check
from rulespec.cli.compare import compare
from rulespec.cli.games import games
from rulespec.cli.graph import graph
from rulespec.cli.new import new
from rulespec.cli.play import play
from rulespec.cli.playtest import playtest
from rulespec.cli.rulebook import rulebook
from rulespec.cli.schema import schema
from rulespec.cli.serve import serve
from rulespec.cli.solve import solve
from rulespec.cli.sweep import sweep
from rulespec.errors import RulesError, UsageError


class _NoReader(BaseException):
    """A broken pipe, on its way past Typer."""


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        """Left to itself, Typer passes over Ctrl-C in silence, and exits with 1 once the output has no reader."""
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            raise typer.Abort from None
        except BrokenPipeError:
            raise _NoReader from None


app = typer.Typer(
    name="rulespec", cls=_Commands, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]}
)
for _command in (check, play, serve, playtest, compare, sweep, solve, rulebook, graph, games, new, schema):
    app.command()(_command)


def _version() -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return f"rulespec {version('rulespec')}"
    except PackageNotFoundError:
        return "rulespec (not installed)"


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Check, play and playtest a tabletop game from its rules file.

    Example: rulespec play cascades
    """
    if version or context.invoked_subcommand is None:
        print(_version() if version else context.get_help())
        raise typer.Exit


def run(arguments: Sequence[str]) -> int:
    """Runs one command, and gives its exit status."""
    as_json = "--json" in arguments

    def fail(status: int, message: str) -> int:
        if as_json:
            output.print_json({"error": message})
        else:
            output.console(stderr=True).print(message, soft_wrap=True)
        return status

    try:
        status = app(args=list(arguments), prog_name="rulespec", standalone_mode=False)
    except RulesError as error:
        if as_json:
            output.print_json({"diagnostics": [output.as_json(one) for one in error.diagnostics]})
        else:
            output.print_diagnostics(output.console(stderr=True), error.diagnostics)
        return output.REFUSED if error.is_past_a_limit else output.RULES_AT_FAULT
    except UsageError as error:
        return fail(output.REFUSED, str(error))
    except typer.TyperException as error:
        return fail(output.REFUSED, f"{error.format_message()} See `rulespec --help`.")
    except (KeyboardInterrupt, typer.Abort):
        return fail(output.INTERRUPTED, "Interrupted.")
    except Exception as error:
        if os.environ.get("RULESPEC_DEBUG") or (isinstance(error, OSError) and error.errno == errno.ENOSPC):
            raise
        place = traceback.extract_tb(error.__traceback__)[-1]
        return fail(
            output.OUR_BUG,
            "rulespec has hit a bug of its own; your rules are not at fault. Please report it on the project's issue "
            f"tracker, with the command, the rules file and this line:\n{_version()}: {error!r} in "
            f"{os.path.basename(place.filename)}:{place.lineno}",
        )
    return status or output.FINE


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        status = run(sys.argv[1:])
        print(end="", flush=True)
    except (_NoReader, BrokenPipeError):
        output.discard_the_rest()
        status = output.INTERRUPTED
    except OSError as error:
        output.discard_the_rest()
        print(f"The output cannot be written: {error.strerror}.", file=sys.stderr)
        status = output.REFUSED
    sys.exit(status)
