"""Sets up positions through the public interface: a file that extends a game and replaces its setup."""

import textwrap

import rulespec


def changed(folder, game, changes):
    path = folder / "changed.yaml"
    path.write_text(f"extends: {game}\n{textwrap.dedent(changes)}", encoding="utf-8")
    return path


def start_from(folder, game, statements, **settings):
    setup = "".join(f"    {statement}\n" for statement in statements)
    return rulespec.load(changed(folder, game, f"rules:\n  setup: |\n{setup}"), **settings).start()


def play(state, *labels):
    for label in labels:
        state = state.after(label)
    return state


def offers(state):
    return {str(choice) for choice in state.choices()}
