"""A step of Baum-Welch in logarithms, and the Viterbi path, for a discrete hidden Markov model."""

import numpy as np


def run(start, transition, emission, seen):
    T, N = len(seen), transition.shape[0]
    with np.errstate(divide="ignore"):
        log_start, log_a, log_b = np.log(start), np.log(transition), np.log(emission)
    alpha, beta = np.full((T, N), -np.inf), np.zeros((T, N))
    best, back = np.empty_like(alpha), np.zeros((T, N), dtype=int)
    alpha[0] = best[0] = log_start + log_b[:, seen[0]]
    for t in range(1, T):
        alpha[t] = np.logaddexp.reduce(alpha[t - 1, :, None] + log_a, axis=0) + log_b[:, seen[t]]
        scores = best[t - 1] + log_a.T
        back[t], best[t] = scores.argmax(1), scores.max(1) + log_b[:, seen[t]]
    for t in range(T - 2, -1, -1):
        beta[t] = np.log(np.exp(log_a + log_b[:, seen[t + 1]] + beta[t + 1]).sum(axis=1))
    likelihood = np.logaddexp.reduce(alpha[-1])
    gamma = np.exp(alpha + beta - likelihood)
    xi = np.exp(alpha[:-1, :, None] + log_a + (log_b.T[seen[1:]] + beta[1:])[:, None] - likelihood)
    transition[...] = xi.sum(0) / gamma[:-1].sum(0).reshape(-1, 1)
    for symbol in range(emission.shape[1]):
        emission[:, symbol] = gamma[seen == symbol].sum(axis=0) / gamma.sum(axis=0)
    path = [np.argmax(best[-1])]
    for t in range(T - 1, 0, -1):
        path.insert(0, back[t, path[0]])
    return np.array(path), float(likelihood)


def make_inputs():
    rng = np.random.default_rng(0)
    transition, emission = rng.dirichlet(np.ones(3), 3), rng.dirichlet(np.ones(4), 3)
    return np.array([0.6, 0.4, 0.0]), transition, emission, rng.integers(4, size=8)
