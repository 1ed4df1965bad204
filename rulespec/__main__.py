"""Starts the `rulespec` command, which is also `python -m rulespec`."""

import gc
import sys


def start() -> None:
    # Loading and checking make many objects and little garbage, so frequent collections would only slow them.
    gc.disable()
    try:
        from rulespec.cli.main import main
    except KeyboardInterrupt:
        sys.exit(130)
    gc.freeze()
    gc.set_threshold(200_000)
    gc.enable()
    main()


if __name__ == "__main__":
    start()
