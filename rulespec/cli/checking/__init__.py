"""The parts of `rulespec check` that other commands need not import."""
