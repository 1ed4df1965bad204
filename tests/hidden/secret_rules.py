"""Writes random rules in which picks, answers, rolls and actions flow into hidden state in many spellings."""

WORLD = """\
players: {players}
components: {{card: {{pips: 1..9}}}}
state:
  deck: {{holds: bag of cards, starts: card(7)..card(9), seen_by: nobody}}
  box: {{holds: pile of cards, seen_by: nobody}}
  table: bag of cards
  player.hand:
    holds: bag of cards
    starts: c in cards where c.pips < 7 and c.pips mod count(players) is player.seat - 1
    seen_by: player
  player.fist: {{holds: bag of cards, seen_by: player, count_seen_by: player}}
  player.gold: {{holds: -999..999, seen_by: player}}
  player.marks: {{holds: set of 0..9, seen_by: player}}
  doom: {{holds: -999..999, seen_by: nobody}}
  role: {{holds: card or none, seen_by: player(1)}}
  pot: -999..999
  player.score: 0..999
  player.lamp: yes or no
  player.fuel: 0..9 = 1
  noise: set of 0..9
  turns: 0..3
end: {{over: {{when: turns is 2, winner: nobody}}}}
rules:
  note(who, k): |
    who.gold += k
    say "It is {{k}} for {{who}}."
"""

# {who} decides. {n} is a number, {p} a player and {t} a condition, each made from a choice if one has been made.
HIDDEN = [
    *("{p}.gold = {n}", "{p}.gold += {n}", "{who}.gold -= {n}", "{who}.gold = max({who}.gold - {n}, 0)"),
    *("doom = doom + 2 * {n}", "doom -= 1", "doom += 1", "{who}.marks += {n}", "role = card({n})"),
    *("move (c in {who}.hand where c.pips mod 3 is {n}) to box", "move last({who}.hand) to box"),
    *("move first({who}.hand) to box", "move first({who}.hand) to {p}.fist", "swap {who}.hand with {p}.hand"),
    *("if any(deck): role = random(deck)", "doom += random(1..2)", "{who}.gold += {who}.gold mod 2 + {n}"),
]
PUBLIC = [
    *(
        "pot += 1",
        "pot -= 2",
        "pot += {n}",
        "pot = {n}",
        "pot += {n} mod 2",
        "{p}.lamp = yes",
        "{who}.score += 1",
        "{p}.score += 2",
        "noise += {n}",
    ),
    *("{who}.fuel = max({who}.fuel - 1, 0)", "move first({who}.hand) to table", "{p} goes next"),
    *("if any(deck): draw 1 from deck to {p}.hand", 'say "Line {serial} has {{{n}}} and {{{p}}}."'),
    *('say "Line {serial} has {{{who}.gold}}."', "draw up to {n} from deck to {p}.hand reshuffling box"),
]


class SecretRulesWriter:
    def __init__(self, random):
        self.random, self.serial, self.rules = random, 0, []

    def fresh(self, letter):
        self.serial += 1
        return f"{letter}{self.serial}"

    def fill(self, form, names):
        def one(type, otherwise):
            own = [name for name, known in names if known == type]
            return self.random.choice(own[-2:] if own and self.random.random() < 0.9 else otherwise)

        n, p = one("number", ["1", "2"]), one("player", ["active", "active.next", "player(1)", "player(2)"])
        t = one("truth", [f"{n} > 1", f"{n} is 1", f"{p} is player(1)"])
        return form.format(n=n, p=p, t=t, who=names[0][0], serial=self.fresh("s"))

    def source(self, names):
        """A line that makes a choice, and the name and type that it gives."""
        name, who = self.fresh("x"), names[0][0]
        form, type = self.random.choice(
            [
                (f"{who} chooses {name} in 0..2", "number"),
                (f"{who} chooses {name} in players", "player"),
                (f"{who} secretly chooses {name} in 1..2", "number"),
                (f"{who}.next chooses {name} in 1..2", "number"),
                (f"let {name} = random(0..2)", "number"),
                (f"let {name} = chance(1 in 2)", "truth"),
                (f"let {name} = {who} agrees to it", "truth"),
                (f"let {name} = 1 if {who} agrees to it else 2", "number"),
                (self.fill(f"let {name} = ({{n}} + 1) mod 3", names), "number"),
            ]
        )
        return form, (name, type)

    def block(self, names, levels, in_together=False, may_call=True):
        lines, names, choose = [], list(names), self.random.choice
        for _ in range(self.random.randint(1, 3)):
            roll = self.random.random()
            if roll < 0.25:
                line, named = self.source(names)
                lines.append(line)
                names.append(named)
            elif roll < 0.45 and levels:
                lines += self.compound(names, levels - 1, in_together, may_call)
            elif roll < 0.53 and levels and may_call:
                lines.append(f"{self.decision(levels - 1, in_together)}({names[0][0]})")
            elif roll < 0.58 and may_call:
                lines.append(self.fill("note({p}, {n})", names))
            else:
                lines.append(self.fill(choose(HIDDEN if roll < 0.85 else PUBLIC), names))
        return lines

    def compound(self, names, levels, in_together, may_call):
        def under(header, *more, **changes):
            inner = {"in_together": in_together, "may_call": may_call, **changes}
            body = [*more, *self.block(inner.pop("names", names), levels, **inner)]
            return [self.fill(header, names), *(f"  {line}" for line in body)]

        sort = self.random.choice(["if", "if", "else", "tally", "repeat", "secret", "private", "together", "together"])
        if sort == "together" and not in_together:
            own = [(self.fresh("p"), "player")]
            opening, named = self.source(own)
            opening = [opening, f"{own[0][0]} chooses {self.fresh('x')} in 1..2"][: 1 + ("let" in opening)]
            return under(f"together for {own[0][0]} in players:", *opening, names=[*own, named], in_together=True)
        if sort == "tally":
            tally = self.fresh("k")
            lines = [f"let {tally} = 0", self.fill(f"if {{t}}: {tally} = 2", names)]
            names.append((tally, "number"))
            return lines
        if sort == "secret":
            # What a rule says under a test of hidden state is meant to be heard.
            return under("if {who}.gold > 0:", may_call=False)
        header = {"repeat": "repeat {n} times:", "private": "privately among {who}:"}.get(sort, "if {t}:")
        return under(header) + (under("else:") if sort == "else" else [])

    def decision(self, levels, in_together):
        name, lines = self.fresh("rule"), ["    by: who", "    actions:"]
        for _ in range(self.random.randint(2, 3)):
            names, pick = [("who", "player")], self.fresh("x")
            lines.append(f"      {self.fresh('act')}:")
            if among := self.random.choice([None, None, ("0..2", "number"), ("players", "player")]):
                lines.append(f"        pick: {pick} in {among[0]}")
                names.append((pick, among[1]))
            lines += ["        do: |", *(f"          {line}" for line in self.block(names, levels, in_together))]
        self.rules += [f"  {name}(who):", *lines]
        return name

    def text(self):
        body = [f"{self.decision(1, False)}(active)", *self.block([("active", "player")], 2), "turns += 1"]
        rules = [*self.rules, "  turn: |", *(f"    {line}" for line in body)]
        return WORLD.format(players=self.random.choice([2, 2, 3])) + "\n".join(rules) + "\n"
