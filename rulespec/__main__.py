"""`python -m rulespec` is the `rulespec` command."""

from rulespec.cli.main import main

main()
