"""The founding games written directly in Python, sharing nothing with rulespec.

Each is a generator that yields (who decides, the labels on offer), is sent the label chosen, and returns
(the winning seat, the number of turns).
"""

from itertools import combinations, count

CHANCE = "chance"
SIZES = ["pawn", "drone", "queen"]
TEAMS = ["Red", "Blue"]
CARDS = [rank + suit for rank in [*"A23456789", "10", *"JQ"] for suit in "♣♦♥♠"]


def decide(who, meanings):
    return meanings[(yield who, list(meanings))]


def agrees(who):
    return (yield who, ["yes", "no"]) == "yes"


def we_must_succeed(players, squares, ask_after_refusal, free_camp):
    end, height, pieces = squares + 1, [0] * players, [3, 2, 1, -1, -2]
    draws = []
    for _ in range(players):
        draws.append((yield from decide(CHANCE, {f"{piece:+}": piece for piece in pieces if piece not in draws})))
    active = set(pieces)
    for turn in count(1):
        me = (draws.index(min(draws)) + turn - 1) % players
        others = [(me + step) % players for step in range(1, players)]
        moves = {f"move {piece:+}": piece for piece in active}
        piece = yield from decide(me, moves | ({"base camp": None} if len(active) < 5 else {}))
        if piece is None:
            for voter in others if active or not free_camp else []:
                if not (yield from agrees(voter)):
                    piece = yield from decide(me, moves)
                    break
            else:
                active = set(pieces)
                continue
        active.remove(piece)
        if piece < 0:
            height[me] = max(0, height[me] + piece)
            continue
        above = [other for other in others if height[other] > height[me]]
        unasked, falling = list(above), False
        while not falling and (yield CHANCE, ["heads", "tails"]) == "tails":
            while True:
                helper = yield from decide(me, {f"ask Player {p + 1} for rope": p for p in unasked} | {"fall": None})
                if helper is not None:
                    unasked.remove(helper)
                    if (yield from agrees(helper)):
                        break
                if helper is None or not ask_after_refusal:
                    falling = True
                    break
        if not falling:
            if height[me] + piece == end:
                return me, turn
            height[me] = min(height[me] + piece, end - 1)
        elif height[me] > 0 and height.count(height[me]) == 1:
            for rescuer in above:
                if (yield from agrees(rescuer)):
                    height[rescuer] -= 1
                    break
            else:
                height[me] = max([0, *(other for other in height if other < height[me])])


class Cascades:
    """A space is (lane, row), from 0. A climber or a pyramid is (seat, size)."""

    def __init__(self, lanes, ace, keep_skill, reshuffle):
        self.ace, self.keep_skill, self.reshuffle, self.rows = ace, keep_skill, reshuffle, 12 // lanes
        self.names = {(lane, row): f"{'abcd'[lane]}{row + 1}" for row in range(self.rows) for lane in range(lanes)}
        self.terrain, self.camps = {}, {space: [] for space in self.names}
        self.waiting, self.home = [[0, 1, 2], [0, 1, 2]], [0, 0]
        self.deck, self.discards, self.hands, self.skills = list(CARDS), [], [[], []], []

    def worth(self, card):
        return {"A": self.ace, "J": 10, "Q": 10}.get(card[0]) or int(card[:-1])

    def draw(self):
        if not self.deck and self.reshuffle:
            self.deck, self.discards = self.discards, []
        card = yield CHANCE, list(self.deck)
        self.deck.remove(card)
        return card

    def tops(self, seat):
        return [(camp[-1][1], space) for space, camp in self.camps.items() if camp and camp[-1][0] == seat]

    def may_enter(self, space, seat, size):
        camp = self.camps.get(space)
        return camp is not None and (not camp or (camp[-1][0] == seat and camp[-1][1] > size))

    def set_up(self):
        for seat in [0, 1] * 3:
            mine = {lane: size for (lane, _), (owner, size) in self.terrain.items() if owner == seat}
            placings = {
                f"place {SIZES[size]} on {name}": (size, space)
                for space, name in self.names.items()
                for size in range(3)
                if size not in mine.values() and space not in self.terrain and space[0] not in mine
            }
            size, space = yield from decide(seat, placings)
            self.terrain[space] = seat, size
        left = [2, 2, 2]
        for space in [space for space in self.names if space not in self.terrain]:
            neutrals = {SIZES[size] + copy: size for size in range(3) for copy in ["", " (2)"][: left[size]]}
            size = yield from decide(CHANCE, neutrals)
            left[size] -= 1
            self.terrain[space] = None, size
        for seat in [0] * 5 + [1] * 5:
            self.hands[seat].append((yield from self.draw()))
        for seat, hand in enumerate(self.hands):
            self.skills.append((yield from decide(seat, {f"lay {card}": card for card in hand})))
            hand.remove(self.skills[seat])

    def play(self):
        yield from self.set_up()
        for turn in count(1):
            me = (turn - 1) % 2
            hand = self.hands[me]
            for _ in range(0 if hand else 4):
                hand.append((yield from self.draw()))
            pushes = {
                f"push {SIZES[size]} to {self.names[to]}": ((lane, row), to)
                for size, (lane, row) in self.tops(1 - me)
                for to in [(lane + 1, row), (lane - 1, row), (lane, row + 1), (lane, row - 1)]
                if self.may_enter(to, 1 - me, size)
            }
            # Suits never matter, so the first in the deck's order is spent.
            queens, jacks = (sorted((card for card in hand if card[0] == rank), key=CARDS.index) for rank in "QJ")
            action = yield me, ["attempt"] + ["miracle"] * bool(queens) + ["sabotage"] * bool(jacks and pushes)
            if action == "attempt":
                if (yield from self.attempt(me)):
                    return me, turn
                continue
            self.discards.append(queens[0] if action == "miracle" else jacks[0])
            hand.remove(self.discards[-1])
            if action == "miracle":
                pairs = combinations([space for space, camp in self.camps.items() if len(camp) < 2], 2)
                a, b = yield from decide(me, {f"swap {self.names[a]} and {self.names[b]}": (a, b) for a, b in pairs})
                for layer in (self.terrain, self.camps):
                    layer[a], layer[b] = layer[b], layer[a]
            else:
                origin, to = yield from decide(me, pushes)
                self.camps[to].append(self.camps[origin].pop())

    def attempt(self, me):
        hindrance = yield from self.draw()
        forward, nearest, farthest = (1, 0, self.rows - 1) if me == 0 else (-1, self.rows - 1, 0)
        skill, needed, steps = self.worth(self.skills[me]), self.worth(hindrance), {"stay": None}

        def consider(verb, size, origin, to):
            if self.may_enter(to, me, size):
                total = skill - self.terrain[to][1] + (self.terrain[to][0] == me)
                if total > needed or (verb == "traverse" and total == needed):
                    steps[f"{verb} {SIZES[size]} to {self.names[to]}"] = size, origin, to

        for size in self.waiting[me]:
            for lane in range(4):
                consider("advance", size, None, (lane, nearest))
        for size, (lane, row) in self.tops(me):
            consider("advance", size, (lane, row), (lane, row + forward))
            consider("traverse", size, (lane, row), (lane - 1, row))
            consider("traverse", size, (lane, row), (lane + 1, row))
            if row == farthest and skill + 1 > needed:
                steps[f"descend {SIZES[size]}"] = size, (lane, row), None
        if step := (yield from decide(me, steps)):
            size, origin, to = step
            self.camps[origin].pop() if origin else self.waiting[me].remove(size)
            if to:
                self.camps[to].append((me, size))
            self.home[me] += not to
            if self.home[me] == 3:
                return True
        self.discards.append(hindrance)
        keeping = {"keep": None} if self.keep_skill else {}
        if card := (yield from decide(me, {f"lay {card}": card for card in self.hands[me]} | keeping)):
            self.discards.append(self.skills[me])
            self.hands[me].remove(card)
            self.skills[me] = card
        return False
