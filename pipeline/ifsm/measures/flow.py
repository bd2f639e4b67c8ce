"""BGM's assignment of copies to matches, as a flow with concave gains.

A match with count w takes w copies in full, w more at beta, w more at beta ** 2, and so on, and
its highest gains go first. So each match is a ladder with a *rung* for each distinct gain, highest
on top. A copy enters at its own rung and descends to a sink. On leaving a rung it earns the drop
in gain to the next one, times the discount for the copies that have passed there before it.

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
# Scaling starts with about this many steps for each link of the busiest suitor.
STEPS_FOR_A_LINK = 8


def assign(
    supplies: Ints,
    pairs: Ints,
    suitors: Ints,
    matches: Ints,
    match_counts: Ints,
    gains: Floats,
    beta: float,
) -> tuple[Ints, Floats]:
    """For each link, the copies that take it and their mean discount. Links ascend by suitor."""
    if not len(gains):
        return np.zeros(0, np.int64), np.zeros(0)
    ladders = pairs * len(match_counts) + matches
    distinct, rank = np.unique(-gains, return_inverse=True)
    keys, rung = np.unique(ladders * len(distinct) + rank, return_inverse=True)
    rung_ladders, rung_gains = keys // len(distinct), -distinct[keys % len(distinct)]
    rung_pairs, rung_matches = np.divmod(rung_ladders, len(match_counts))
    lowest = np.append(rung_ladders[1:] != rung_ladders[:-1], True)
    drops = rung_gains - np.where(lowest, 0, np.roll(rung_gains, -1))

    # A suitor with one link has no choice: its copies are a fixed load, outside the network.
    choices = np.bincount(suitors)
    free = choices[suitors] > 1
    copies = np.where(free, 0, supplies[suitors])
    loads = np.zeros(len(keys), np.int64)
    np.add.at(loads, rung, copies)

    # Nodes are the rungs, the suitors, and a sink for each pair. Arc r leaves rung r.
    rungs, first_sink = np.arange(len(keys)), len(keys) + len(supplies)
    tails = np.append(rungs, len(keys) + suitors[free])
    heads = np.append(np.where(lowest, first_sink + rung_pairs, rungs + 1), rung[free])
    first_links = run_starts(suitors)
    choosers = np.flatnonzero(choices > 1)
    choosers = choosers[np.argsort(-gains[first_links[choosers]], kind="stable")]
    busiest = int((supplies[choosers] // choices[choosers]).max(initial=0))
    phases = max(1, (busiest // STEPS_FOR_A_LINK).bit_length())

    flows, discounts = np.zeros(len(tails), np.int64), np.zeros(len(keys))
    fastest(_route, steps=10 * len(tails) * phases)(
        np.column_stack((heads, tails)).ravel(),
        first_sink + int(pairs[-1]) + 1,
        len(keys) + choosers,
        first_sink + pairs[first_links[choosers]],
        supplies[choosers],
        drops,
        match_counts[rung_matches],
        loads,
        beta,
        1 << phases - 1,
        flows,
        discounts,
    )
    copies[free] = flows[len(keys) :]
    return copies, discounts[rung]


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
    flows: Ints,
    discounts: Floats,
) -> None:
    """Move 2a sends copies along arc a, and move 2a + 1 takes them back; each leads to its `ends`.

    The helpers are nested because a compiled loop cannot call other Python functions.
    """
    rungs = len(drops)
    first_move, next_move = np.full(nodes, -1), np.empty(len(ends), np.int64)
    earns = np.zeros(len(ends))
    worth, excess = np.zeros(nodes), np.zeros(nodes, np.int64)
    distance, arrival = np.full(nodes, np.inf), np.empty(nodes, np.int64)
    reached = np.empty(nodes, np.int64)
    log_beta = math.log(max(beta, 1e-300))

    def discount(rung: int, before: int, copies: int) -> float:
        """The mean discount of `copies` that pass a rung after `before` others."""
        width = int(widths[rung])
        room, first = width - before % width, beta ** (before // width)
        if copies <= room:
            return first
        full, rest = divmod(copies - room, width)
        series = -math.expm1(full * log_beta) / (1 - beta) if beta < 1 else float(full)
        return first * (room + beta * (width * series + rest * beta**full)) / copies

    def price(arc: int, step: int) -> None:
        earns[2 * arc + 1] = 0.0 if flows[arc] >= step else -np.inf
        if arc < rungs:
            load = int(loads[arc] + flows[arc])
            earns[2 * arc] = drops[arc] * discount(arc, load, step)
            if flows[arc] >= step:
                earns[2 * arc + 1] = -drops[arc] * discount(arc, load - step, step)

    def slack(move: int) -> float:
        """What a move loses against the best way on. The flow is optimal while none is below 0."""
        return float(worth[ends[move ^ 1]] - worth[ends[move]] - earns[move])

    def push(move: int, step: int) -> None:
        flows[move >> 1] += -step if move & 1 else step
        excess[ends[move ^ 1]] -= step
        excess[ends[move]] += step
        price(move >> 1, step)

    def lossless_descent(move: int) -> int:
        """The node short of copies that a move and then its ladder reach at no loss, or -1."""
        while slack(move) <= TOLERANCE:
            node = int(ends[move])
            arrival[node] = move
            if excess[node] < 0:
                return node
            if node >= rungs:
                break
            move = 2 * node
        return -1

    def nearest_shortage(start: int) -> int:
        """Dijkstra's search, which also lowers `worth` so that its path has no slack."""
        heap = [(0.0, start)]
        distance[start], reached[0] = 0.0, start
        count, goal, limit = 1, -1, np.inf
        while heap:
            so_far, node = heapq.heappop(heap)
            if so_far >= limit - TOLERANCE:
                break
            move = first_move[node] if so_far == distance[node] else -1
            while move >= 0:
                end, further = int(ends[move]), so_far + max(slack(move), 0.0)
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
            worth[node] -= max(limit - distance[node], 0.0)
            distance[node] = np.inf
        return goal

    for move in range(len(ends) - 1, -1, -1):
        next_move[move], first_move[ends[move ^ 1]] = first_move[ends[move ^ 1]], move
    for rung in range(rungs):
        if ends[2 * rung] < rungs:
            loads[rung + 1] += loads[rung]
    for arc in range(len(flows)):
        price(arc, first_step)
    for rung in range(rungs - 1, -1, -1):
        worth[rung] = worth[ends[2 * rung]] + earns[2 * rung]
    for arc in range(rungs, len(flows)):
        worth[ends[2 * arc + 1]] = max(worth[ends[2 * arc + 1]], worth[ends[2 * arc]])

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
                if slack(move) < -TOLERANCE:
                    push(move, step)
        for start in starts:
            move = first_move[start]
            while excess[start] > 0:
                if move < 0:
                    node, move = nearest_shortage(int(start)), first_move[start]
                else:
                    node = -1 if move & 1 else lossless_descent(move)
                    if node < 0:
                        move = next_move[move]
                        continue
                while node != start:
                    push(arrival[node], step)
                    node = ends[arrival[node] ^ 1]
        step >>= 1

    before = 0
    for rung in range(rungs):
        load = int(loads[rung] + flows[rung])
        discounts[rung] = discount(rung, before, load - before)
        before = load if ends[2 * rung] < rungs else 0
