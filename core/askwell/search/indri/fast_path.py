"""The fast path for the commonest queries: nested #combine and #weight, on whole documents, with Dirichlet smoothing.

Such a score is a weighted sum of log((c + mu P) / (D + mu)). That is a constant, a term for the document's length, and
log(1 + c / (mu P)) wherever c is not 0. So only the postings are touched, all in one pass.
"""

import numpy as np

from askwell.search.index.arrays import joined
from askwell.search.indri.matching import Matcher
from askwell.search.indri.scoring import Scored
from askwell.search.indri.smoothing import Rules, rule_for
from askwell.search.indri.tree import Belief, Combination, Leaf, Pattern


def linear_results(query: Belief, matcher: Matcher, rules: Rules, allowed: np.ndarray | None) -> Scored | None:
    """What `Scorer.results` gives, or None if the query is not of this kind."""
    shares: dict[Pattern, float] = {}
    if not _flatten(query, 1, shares):
        return None
    patterns = list(shares)
    chosen = [rule_for(rules, pattern, None) for pattern in (patterns if len(rules) else patterns[:1])]
    mu = chosen[0].mu
    if not mu or any(rule.method != "dirichlet" or rule.document_mu is not None or rule.mu != mu for rule in chosen):
        return None

    snapshot, weights = matcher.snapshot, np.array(list(shares.values()))
    found = matcher.document_counts(patterns)
    documents, counts = joined([holders for holders, _ in found]), joined([counts for _, counts in found], np.float64)
    owners = np.arange(len(found)).repeat([len(holders) for holders, _ in found])
    frequencies = np.bincount(owners, counts, len(found))
    if counts.min(initial=1) <= 0:  # Only the weights of a #wsyn can do that.
        return None
    priors = np.where(frequencies > 0, frequencies, 0.5) * (mu / max(snapshot.word_count, 1))
    gains = np.bincount(documents, np.log1p(counts / priors[owners]) * weights[owners], len(snapshot))
    hits = snapshot.flags(documents)
    hit = (hits if allowed is None else hits & allowed).nonzero()[0]
    scores = gains[hit] + (weights @ np.log(priors) - weights.sum() * np.log(snapshot.lengths[hit] + mu))
    return Scored(None, snapshot.whole_documents[hit], scores)


def _flatten(belief: Belief, share: float, shares: dict[Pattern, float]) -> bool:
    if isinstance(belief, Leaf):
        shares[belief.pattern] = shares.get(belief.pattern, 0) + share
        return belief.context is None
    if not isinstance(belief, Combination) or belief.operator != "combine" or belief.scope:
        return False
    share /= (sum(map(abs, belief.weights)) or 1) if belief.weights else len(belief.operands)
    return all(_flatten(operand, share * weight, shares) for weight, operand in belief.weighted())
