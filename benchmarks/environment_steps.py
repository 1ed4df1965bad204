"""Times random agents in the PettingZoo environment: steps a second, each with its observation."""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from rulespec.pettingzoo import env

for name in ("tic_tac_toe", "connect_four", "we_must_succeed", "cascades", "hearts", "cheat"):
    table, steps = env(name), 0
    table.reset(seed=1)
    for agent in table.possible_agents:
        table.action_space(agent).seed(1)
    began = time.process_time()
    while time.process_time() - began < 2:
        observation, _, terminated, truncated, _ = table.last()
        if terminated or truncated:
            table.reset()
        else:
            table.step(table.action_space(table.agent_selection).sample(observation["action_mask"]))
            steps += 1
    print(f"{name:16} {steps / (time.process_time() - began):8,.0f} steps/s, {len(table.action_names)} actions")
