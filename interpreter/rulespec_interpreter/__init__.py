"""The typed action graph, and the means to run it. Private: users import only `rulespec`."""
