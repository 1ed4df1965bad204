"""A game behind PettingZoo's agent-environment cycle. Chance is played out between the agents' steps."""

from __future__ import annotations

import random
from collections import Counter
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from rulespec.errors import RulesError, UsageError
from rulespec.interface.game import LONG_RUN_OF_CHANCE, Game
from rulespec.interface.state import CHANCE, State
from rulespec.pettingzoo.actions import Decision, Vocabulary
from rulespec.pettingzoo.observations import Features


class Environment(AECEnv):  # type: ignore[misc]
    def __init__(self, game: Game, max_turns: int, render_mode: str | None) -> None:
        super().__init__()
        self.game = game
        self.max_turns = max_turns
        self.render_mode = render_mode
        self.metadata = {"name": game.name, "render_modes": ["ansi"], "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self._vocabulary = Vocabulary(game)
        self.action_names = self._vocabulary.names
        self._features = Features(game, len(self.action_names))
        self.observation_layout = self._features.layout
        self.action_spaces = {agent: spaces.Discrete(len(self.action_names)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(self._features.low, self._features.high, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (len(self.action_names),), np.int8),
            )
            for agent in self.possible_agents
        }
        self._dice = random.Random()
        self._decision: Decision | None = None
        self._actions_taken: list[int] = []  # in the decision in hand

    def __getstate__(self) -> dict[str, Any]:
        """Whatever points into the game's graph is left out: an unpickled game has a graph of its own."""
        kept = {name: value for name, value in vars(self).items() if name not in ("_vocabulary", "_features")}
        return kept | {"_decision": None, "_is_deciding": self._decision is not None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        is_deciding = state.pop("_is_deciding")
        self.__dict__.update(state)
        self._vocabulary = Vocabulary(self.game)
        self._features = Features(self.game, len(self.action_names))
        if is_deciding:
            self._decision = Decision(self._vocabulary, self.position)
            for action in self._actions_taken:
                self._decision.say(action)

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._dice.seed(int(seed))
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self._skip_agent_selection = None
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._arrive(self.game.start())

    def step(self, action: int | None) -> None:
        if self._decision is None:
            self._was_dead_step(action)
            return
        if (
            not self.action_space(self.agent_selection).contains(action)
            or int(action or 0) not in self._decision.allowed
        ):
            raise UsageError(
                f"The action {action} is not on offer. The observation's `action_mask` has those that are."
            )
        if choice := self._decision.say(int(action or 0)):
            self._arrive(self.position.after(choice))
        else:
            self._actions_taken.append(int(action or 0))

    def _after_chance(self, state: State) -> State:
        events = Counter[int]()  # by turn
        while state.actor == CHANCE and state.turn <= self.max_turns:
            events[state.turn] += 1
            if events[state.turn] % LONG_RUN_OF_CHANCE == 0 and (endless := self.game.endless_chance(state)):
                raise RulesError([endless])
            outcomes = state.choices()
            tickets, _ = self.game.machine.tickets(state.record)
            state = state.after(outcomes.holding(self._dice.randrange(tickets)))
        return state

    def _arrive(self, state: State) -> None:
        state = self._after_chance(state)
        self.position = state
        self._decision = None
        self._actions_taken = []
        self.terminations = dict.fromkeys(self.agents, state.actor is None)
        self.truncations = dict.fromkeys(self.agents, state.actor is not None and state.turn > self.max_turns)
        if state.payoffs:
            self.rewards = dict(zip(self.agents, map(float, state.payoffs), strict=True))
            self._accumulate_rewards()
        elif state.actor is not None and state.turn <= self.max_turns:
            self.agent_selection = self.agents[state.actor]
            self._decision = Decision(self._vocabulary, state)

    def observe(self, agent: str) -> dict[str, Any]:
        decision = self._decision if agent == self.agent_selection else None
        mask = np.zeros(len(self.action_names), np.int8)
        mask[list(decision.allowed) if decision else []] = 1
        view = self.position.view(self.possible_agents.index(agent))
        return {"observation": self._features.of(view, decision.said if decision else []), "action_mask": mask}

    def render(self) -> str | None:
        """What a spectator sees."""
        lines = (f"{title}: {words}" for title, words in self.position.view(None).in_words().items())
        return "\n".join(lines) if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""
