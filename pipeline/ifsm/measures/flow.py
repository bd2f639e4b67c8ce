"""BGM's assignment of copies to matches, as a flow with concave gains.

A match with count w takes w copies in full, w more at beta, w more at beta ** 2, and so on, and
its highest gains go first. So each match is a chain of nodes, with a *tier* for each distinct gain
from the highest down. A copy enters at the tier of its gain and flows down to a sink. On leaving a
tier it earns the drop in gain to the next, times the discount for the copies that passed before it.

The best flow is found by shortest augmenting paths with capacity scaling (Ahuja, Magnanti and
Orlin, Network Flows, section 14.5). Time grows with the logarithm of a count; memory does not.
"""

import heapq
import math

import numpy as np

from ifsm.base.arrays import Floats, Ints, run_starts
from ifsm.base.compiled import fastest

# Gains are at most 1, so a difference this small is rounding error.
TOLERANCE = 4e-15
# Scaling starts with about this many steps for each edge of the busiest supplier.
STEPS_FOR_AN_EDGE = 8


def assign(
    supplies: Ints,
    pairs: Ints,
    suppliers: Ints,
    matches: Ints,
    match_counts: Ints,
    gains: Floats,
    beta: float,
) -> tuple[Ints, Floats]:
    """For each edge, the copies that take it and their mean discount. Edges ascend by supplier."""
    if not len(gains):
        return np.zeros(0, np.int64), np.zeros(0)
    chains = pairs * len(match_counts) + matches
    distinct, rank = np.unique(-gains, return_inverse=True)
    keys, tier = np.unique(chains * len(distinct) + rank, return_inverse=True)
    tier_chains, tier_gains = keys // len(distinct), -distinct[keys % len(distinct)]
    tier_pairs, tier_matches = np.divmod(tier_chains, len(match_counts))
    lowest = np.append(tier_chains[1:] != tier_chains[:-1], True)
    drops = tier_gains - np.where(lowest, 0, np.roll(tier_gains, -1))

    # A supplier with one edge has no choice: its copies are a fixed load, outside the network.
    choices = np.bincount(suppliers)
    free = choices[suppliers] > 1
    copies = np.where(free, 0, supplies[suppliers])
    loads = np.zeros(len(keys), np.int64)
    np.add.at(loads, tier, copies)

    # Nodes are the tiers, the suppliers, and a sink for each pair. Arc r leaves tier r.
    tiers, first_sink = np.arange(len(keys)), len(keys) + len(supplies)
    tails = np.append(tiers, len(keys) + suppliers[free])
    heads = np.append(np.where(lowest, first_sink + tier_pairs, tiers + 1), tier[free])
    first_edges = run_starts(suppliers)
    flexible = np.flatnonzero(choices > 1)
    flexible = flexible[np.argsort(-gains[first_edges[flexible]], kind="stable")]
    busiest = int((supplies[flexible] // choices[flexible]).max(initial=0))
    phases = max(1, (busiest // STEPS_FOR_AN_EDGE).bit_length())

    flows, discounts = fastest(_route, steps=10 * len(tails) * phases)(
        np.column_stack((heads, tails)).ravel(),
        first_sink + int(pairs[-1]) + 1,
        len(keys) + flexible,
        first_sink + pairs[first_edges[flexible]],
        supplies[flexible],
        drops,
        match_counts[tier_matches],
        loads,
        beta,
        1 << phases - 1,
    )
    copies[free] = flows[len(keys) :]
    return copies, discounts[tier]


def _route(
    ends: Ints,
    nodes: int,
    sources: Ints,
    sinks: Ints,
    supplies: Ints,
    drops: Floats,
    widths: Ints,
    loads: Ints,
    beta: float,
    first_step: int,
) -> tuple[Ints, Floats]:
    """Move 2a sends copies along arc a, and move 2a + 1 takes them back; each leads to its `ends`.

    The helpers are nested because a compiled loop cannot call other Python functions.
    """
    tiers, flows = len(drops), np.zeros(len(ends) // 2, np.int64)
    first_move, next_move = np.full(nodes, -1), np.empty(len(ends), np.int64)
    profit = np.zeros(len(ends))
    potential, excess = np.zeros(nodes), np.zeros(nodes, np.int64)
    distance, arrival = np.full(nodes, np.inf), np.empty(nodes, np.int64)
    reached = np.empty(nodes, np.int64)
    log_beta = math.log(max(beta, 1e-300))

    def discount(tier: int, before: int, copies: int) -> float:
        """The mean discount of `copies` that pass a tier after `before` others."""
        width = int(widths[tier])
        room, first = width - before % width, beta ** (before // width)
        if copies <= room:
            return first
        full, rest = divmod(copies - room, width)
        series = -math.expm1(full * log_beta) / (1 - beta) if beta < 1 else float(full)
        return first * (room + beta * (width * series + rest * beta**full)) / copies

    def price(arc: int, step: int) -> None:
        profit[2 * arc + 1] = 0.0 if flows[arc] >= step else -np.inf
        if arc < tiers:
            load = int(loads[arc] + flows[arc])
            profit[2 * arc] = drops[arc] * discount(arc, load, step)
            if flows[arc] >= step:
                profit[2 * arc + 1] = -drops[arc] * discount(arc, load - step, step)

    def reduced_cost(move: int) -> float:
        """The flow is optimal while no move's reduced cost is below 0."""
        return float(potential[ends[move ^ 1]] - potential[ends[move]] - profit[move])

    def push(move: int, step: int) -> None:
        flows[move >> 1] += -step if move & 1 else step
        excess[ends[move ^ 1]] -= step
        excess[ends[move]] += step
        price(move >> 1, step)

    def admissible_path(move: int) -> int:
        """The node with a deficit that a move and then its chain reach at no cost, or -1."""
        while reduced_cost(move) <= TOLERANCE:
            node = int(ends[move])
            arrival[node] = move
            if excess[node] < 0:
                return node
            if node >= tiers:
                break
            move = 2 * node
        return -1

    def nearest_deficit(start: int) -> int:
        """Dijkstra's search, which also lowers `potential` so that its path costs nothing."""
        heap = [(0.0, start)]
        distance[start], reached[0] = 0.0, start
        count, goal, limit = 1, -1, np.inf
        while heap:
            so_far, node = heapq.heappop(heap)
            if so_far >= limit - TOLERANCE:
                break
            move = first_move[node] if so_far == distance[node] else -1
            while move >= 0:
                end, further = int(ends[move]), so_far + max(reduced_cost(move), 0.0)
                if further < min(distance[end], limit):
                    if distance[end] == np.inf:
                        reached[count] = end
                        count += 1
                    distance[end], arrival[end] = further, move
                    if excess[end] < 0:
                        goal, limit = end, further
                    else:
                        heapq.heappush(heap, (further, end))
                move = next_move[move]
        for node in reached[:count]:
            potential[node] -= max(limit - distance[node], 0.0)
            distance[node] = np.inf
        return goal

    for move in range(len(ends) - 1, -1, -1):
        next_move[move], first_move[ends[move ^ 1]] = first_move[ends[move ^ 1]], move
    for tier in range(tiers):
        if ends[2 * tier] < tiers:
            loads[tier + 1] += loads[tier]
    for arc in range(len(flows)):
        price(arc, first_step)
    for tier in range(tiers - 1, -1, -1):
        potential[tier] = potential[ends[2 * tier]] + profit[2 * tier]
    for arc in range(tiers, len(flows)):
        potential[ends[2 * arc + 1]] = max(potential[ends[2 * arc + 1]], potential[ends[2 * arc]])

    # Highest gains first: later copies then seldom displace earlier ones.
    starts = np.append(sources, np.arange(nodes))
    step = first_step
    while step:
        for i in range(len(sources)):
            released = supplies[i] // step * step if step == first_step else supplies[i] & step
            excess[sources[i]] += released
            excess[sinks[i]] -= released
        for arc in range(len(flows) if step < first_step else 0):
            price(arc, step)
            for move in range(2 * arc, 2 * arc + 2):
                if reduced_cost(move) < -TOLERANCE:
                    push(move, step)
        for start in starts:
            move = first_move[start]
            while excess[start] > 0:
                if move < 0:
                    node, move = nearest_deficit(int(start)), first_move[start]
                else:
                    node = -1 if move & 1 else admissible_path(move)
                    if node < 0:
                        move = next_move[move]
                        continue
                while node != start:
                    push(arrival[node], step)
                    node = ends[arrival[node] ^ 1]
        step >>= 1

    discounts, before = np.zeros(tiers), 0
    for tier in range(tiers):
        load = int(loads[tier] + flows[tier])
        discounts[tier] = discount(tier, before, load - before)
        before = load if ends[2 * tier] < tiers else 0
    return flows, discounts
