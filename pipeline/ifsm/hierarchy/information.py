"""Information content: how surprising it is to meet a node or anything below it (Resnik)."""

import numpy as np

from ifsm.base.arrays import Floats, ratio
from ifsm.hierarchy.dag import ROOT, Dag


def information_content(dag: Dag, counts: Floats, smoothing: float = 1.0) -> Floats:
    """-log of each node's share of `counts`, its descendants' included.

    Every node gets `smoothing` more, so that an unseen node is finite and above its parents.
    With no counts at all, this measures how few descendants a node has.
    """
    totals = dag.totals(counts + smoothing)
    return np.log(ratio(totals[[ROOT]], totals)).clip(min=0)
