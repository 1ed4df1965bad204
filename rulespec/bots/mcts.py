"""Monte Carlo tree search, for any number of players, with chance and with secrets.

A node is a decision, found by a hash of what its actor sees. So chance needs no nodes of its own, and no player in the
tree acts on another's secret. Each simulation starts from one of the positions that fit what the bot's seat knows.
Without secrets, a win or loss that no luck can change is proved and passed up.
"""

from __future__ import annotations

from math import sqrt

from interpreter.lowered import OVER
from interpreter.native.advance import UNLIMITED
from interpreter.native.intrinsics import below, copy, mixed, rows_of
from interpreter.native.kernels import Shared, Words, kernel
from rulespec.bots.context import BotState, SearchContext, first_ticket, look, play, score, score_result, stride_through

DEEPEST = 200
TRIALS = 8  # playouts a choice for `greedy`, and pairs of simulations for `stakes`
_EXPLORATION = 1.4  # times the spread of a node's scores
_PROVED = 1 << 32


class Node:
    key: int
    actor: int
    choices: int  # the tickets, less those of a forbidden action
    gap_start: int
    gap: int
    edges: int  # the first of `width`, of which `tried` are in use
    width: int
    tried: int
    next_choice: int  # choices are tried in a random order
    stride: int
    visits: int
    total: float
    squares: float
    solved: int
    outcome: int  # _PROVED, the drawn seats shifted by 16, and the winners


class Edge:
    mean: float
    uncertainty: float
    visits: int
    ticket: int
    child: int  # if the choice always leads to one node
    outcome: int


class Tree(Shared):
    context: SearchContext
    nodes: Words
    node_count: int
    edges: Words
    edge_count: int
    edge_room: int
    index: Words  # a hash table of nodes
    slot_mask: int
    path: Words  # node, edge, and whether the way on was sure
    turn: int
    stakes: float


_node = rows_of(Node)
_edge = rows_of(Edge)


@kernel
def _open(tree: Tree, bot: BotState, record: Words, actor: int, tickets: int) -> int:
    """Adds a node, and gives its number. Node 0 stands for none, when there is no room."""
    width = min(tickets, bot.budget)
    if tree.edge_count + width > tree.edge_room:
        return 0
    tree.node_count += 1
    node = _node(tree.nodes, tree.node_count)
    node.gap_start, node.gap = 0, 0
    if bot.forbidden >= 0 and actor == bot.seat:
        node.gap_start = first_ticket(tree.context, record, tickets, bot.forbidden)
        node.gap = (first_ticket(tree.context, record, tickets, bot.forbidden + 1) - node.gap_start) % tickets
    node.actor, node.choices = actor, tickets - node.gap
    node.edges, node.width, node.tried = tree.edge_count, min(width, node.choices), 0
    node.next_choice, node.stride = below(bot.stream, node.choices), stride_through(bot.stream, node.choices)
    node.visits, node.total, node.squares, node.solved, node.outcome = 0, 0.0, 0.0, 0, 0
    tree.edge_count += node.width
    return tree.node_count


@kernel
def _find(tree: Tree, bot: BotState) -> int:
    """The node of the decision at which play has stopped."""
    context, run = tree.context, tree.context.run
    key = run.turns << 24 ^ run.tickets << 4 ^ run.actor
    if context.has_secrets:
        key = mixed(key) ^ look(context, context.record, run.actor)
    else:
        for word in range(context.size):
            key = key * 9 + mixed(context.record[word] + 1)
    slot = key >> 20 & tree.slot_mask
    while tree.index[slot]:
        known = _node(tree.nodes, tree.index[slot])
        if known.key == key and known.choices + known.gap == run.tickets:
            return int(tree.index[slot])
        slot = (slot + 1) & tree.slot_mask
    number = _open(tree, bot, context.record, run.actor, run.tickets)
    tree.index[slot] = number
    _node(tree.nodes, number).key = key
    return number


@kernel
def _try_another(tree: Tree, node: Node) -> int:
    edge = _edge(tree.edges, node.edges + node.tried)
    edge.ticket = node.next_choice + node.gap * (node.next_choice >= node.gap_start)
    edge.mean, edge.uncertainty, edge.visits, edge.child, edge.outcome = 0.0, 1.0, 0, 0, 0
    node.next_choice += node.stride
    node.next_choice -= node.choices * (node.next_choice >= node.choices)
    node.tried += 1
    return node.edges + node.tried - 1


@kernel
def _log(number: int) -> int:
    """16 times the binary logarithm, by straight lines between powers of two, so every machine gets the same."""
    whole = 0
    while number >> whole > 1:
        whole += 1
    return 16 * whole + (number << 4 >> whole & 15)


@kernel
def _select(tree: Tree, node: Node) -> int:
    if node.tried < node.width:
        return _try_another(tree, node)
    visits = node.visits + 1
    variance = (node.squares - node.total * node.total / visits + 0.25) / visits
    reach = _EXPLORATION * sqrt(variance * _log(visits) * 0.0433)
    best, chosen = -1.0, 0
    for number in range(node.edges, node.edges + node.width):
        edge = _edge(tree.edges, number)
        bound = edge.mean + reach * edge.uncertainty
        chosen = number if bound > best else chosen
        best = max(bound, best)
    return chosen


@kernel
def _prove(tree: Tree, node: Node, edge: Edge, outcome: int) -> int:
    """Notes where a choice is sure to lead, and gives the node's outcome if that settles it."""
    if not edge.outcome:
        edge.outcome, edge.mean, edge.uncertainty = outcome, tree.context.scores[node.actor], 0.0
        node.solved += 1
        if outcome >> node.actor & 1:
            node.outcome = outcome
        elif node.solved == node.choices:
            node.outcome = outcome
            for number in range(node.edges, node.edges + node.width):
                if _edge(tree.edges, number).outcome >> 16 + node.actor & 1:
                    node.outcome = _edge(tree.edges, number).outcome
    return node.outcome


@kernel
def _back_up(tree: Tree, depth: int, outcome: int) -> int:
    while depth:
        depth -= 1
        node, edge = _node(tree.nodes, tree.path[3 * depth]), _edge(tree.edges, tree.path[3 * depth + 1])
        if outcome and tree.path[3 * depth + 2]:
            outcome = _prove(tree, node, edge, outcome)
            if outcome:
                score_result(tree.context, outcome, outcome >> 16)
        else:
            outcome = 0
        worth = tree.context.scores[node.actor]
        node.visits, node.total, node.squares = node.visits + 1, node.total + worth, node.squares + worth * worth
        edge.visits += 1
        if not edge.outcome:
            edge.mean += (worth - edge.mean) / edge.visits
            edge.uncertainty = 1.0 / sqrt(1.0 * edge.visits)
    return 0


@kernel
def _simulate(tree: Tree, bot: BotState, world: int, chosen: int) -> int:
    """Goes down from one edge of the root until it tries a new choice, plays on from there, and notes the scores."""
    context, run = tree.context, tree.context.run
    source, number, depth, turn = bot.roots[world * context.size :], 1, 0, tree.turn
    while True:
        edge = _edge(tree.edges, chosen)
        tree.path[3 * depth], tree.path[3 * depth + 1], tree.path[3 * depth + 2] = number, chosen, 1
        depth += 1
        outcome = edge.outcome
        if edge.child and not outcome:
            outcome = _node(tree.nodes, edge.child).outcome
        if outcome:
            score_result(context, outcome, outcome >> 16)
            return _back_up(tree, depth, outcome)
        is_leaf = (edge.visits == 0) | (depth == DEEPEST)
        # Every playout is cut off at the same point of a round, so that none flatters whoever moved last.
        cut_off = UNLIMITED
        if is_leaf and context.horizon:
            cut_off = turn + context.horizon - (turn - tree.turn) % context.players
        status = play(
            context, source, context.record, edge.ticket, context.playout_steps, UNLIMITED if is_leaf else 1, cut_off
        )
        is_sure = (context.has_secrets | context.is_cooperative | run.had_chance) == 0
        if is_leaf:
            is_sure &= run.steps == context.playout_steps - 1
        tree.path[3 * depth - 1], source, turn, number = is_sure, context.record, run.turns, edge.child
        if status == 0 and run.actor == OVER:
            outcome = _PROVED | run.drawn << 16 | run.winners
        if is_leaf or status or outcome or run.actor < 0:
            score(context, context.record, status)
            return _back_up(tree, depth, outcome)
        if not number:
            number = _find(tree, bot)
            edge.child = number * is_sure
        if not number:
            cut_off = turn + context.horizon if context.horizon else UNLIMITED
            score(
                context,
                context.record,
                play(context, source, context.record, -1, context.playout_steps, UNLIMITED, cut_off),
            )
            return _back_up(tree, depth, 0)
        outcome = _node(tree.nodes, number).outcome
        if outcome:
            score_result(context, outcome, outcome >> 16)
            return _back_up(tree, depth, outcome)
        chosen = _select(tree, _node(tree.nodes, number))


@kernel
def _open_root(tree: Tree, bot: BotState, tickets: int) -> int:
    tree.node_count, tree.edge_count, tree.stakes = 0, 0, 0.0
    return _open(tree, bot, bot.roots, bot.seat, tickets)


@kernel
def _best(tree: Tree, root: Node) -> int:
    """The most tried edge. A proved win beats that, and a choice that is proved no better than a sure one loses."""
    sure = -1.0
    for number in range(root.tried):
        if _edge(tree.edges, number).outcome:
            sure = max(sure, _edge(tree.edges, number).mean)
    best, chosen = -1.0, 0
    for number in range(root.tried):
        edge = _edge(tree.edges, number)
        merit = edge.visits + edge.mean
        if edge.outcome and edge.mean == 1.0:
            return number
        if edge.outcome and (edge.mean == 0.0 or edge.mean < sure):
            merit = merit / (root.visits + 2)
        if merit > best:
            best, chosen = merit, number
    return chosen


@kernel
def search(tree: Tree, bot: BotState, tickets: int, estimates_stakes: int) -> int:
    """Gives a ticket. If it `weighs`, it also estimates how much better that is than a choice made at random."""
    context = tree.context
    tree.slot_mask = (4 << (_log(bot.budget + 2 * TRIALS) >> 4)) - 1
    for slot in range(tree.slot_mask + 1):
        tree.index[slot] = 0
    root = _node(tree.nodes, _open_root(tree, bot, tickets))
    simulations = bot.budget if root.choices > 1 else 1
    while root.visits < simulations and not root.outcome and not context.halt:
        _simulate(tree, bot, below(bot.stream, bot.root_count), _select(tree, root))
        if tree.halt:  # time is up: choose from what is known
            break
    chosen = _best(tree, root)
    if estimates_stakes and root.tried:
        # Fresh simulations, because those that made the choice flatter it.
        for _trial in range(TRIALS):
            world, other = below(bot.stream, bot.root_count), below(bot.stream, root.width)
            if other >= root.tried:
                other = _try_another(tree, root)
            if other != chosen:
                _simulate(tree, bot, world, chosen)
                tree.stakes += context.scores[bot.seat] / TRIALS
                _simulate(tree, bot, world, other)
                tree.stakes -= context.scores[bot.seat] / TRIALS
    return _edge(tree.edges, chosen).ticket


@kernel
def greedy(tree: Tree, bot: BotState, tickets: int) -> int:
    """The ticket that scores best by the next real decision, on average over luck and secrets."""
    context, run = tree.context, tree.context.run
    root = _node(tree.nodes, _open_root(tree, bot, tickets))
    best, chosen = -1.0, 0
    while root.tried < root.width and not context.halt:
        ticket, total, trials = _edge(tree.edges, _try_another(tree, root)).ticket, 0.0, 0
        while trials == 0 or (trials < TRIALS and (run.had_chance or context.has_secrets)):
            copy(context.record, bot.roots[trials % bot.root_count * context.size :], context.size)
            score(
                context,
                context.record,
                play(context, context.record, context.record, ticket, context.playout_steps, 1, UNLIMITED),
            )
            total, trials = total + context.scores[bot.seat], trials + 1
        if total / trials > best + 1e-9:
            best, chosen = total / trials, ticket
    return chosen
