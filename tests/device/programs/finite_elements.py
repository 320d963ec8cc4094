"""Poisson's equation on the unit square, with linear triangles."""

import numpy as np


def run(nodes, triangles):
    corners = nodes[triangles]
    edges = np.roll(corners, -1, axis=1) - np.roll(corners, 1, axis=1)
    areas = 0.5 * np.abs(edges[:, 0, 0] * edges[:, 1, 1] - edges[:, 0, 1] * edges[:, 1, 0])
    local = np.einsum("eik,ejk->eij", edges, edges) / (4 * areas[:, None, None])
    stiffness = np.zeros((len(nodes), len(nodes)))
    np.add.at(stiffness, (triangles[:, :, None], triangles[:, None, :]), local)
    x, y = corners.mean(axis=1).T
    source = 2 * np.pi**2 * np.sin(np.pi * x) * np.sin(np.pi * y)
    load = np.bincount(triangles.ravel(), np.repeat(source * areas / 3, 3), len(nodes))
    boundary = np.flatnonzero((np.isclose(nodes, 0) | np.isclose(nodes, 1)).any(axis=1))
    free = np.setdiff1d(np.arange(len(nodes)), boundary)
    u = np.zeros(len(nodes))
    u[free] = np.linalg.solve(stiffness[np.ix_(free, free)], load[free])
    exact = np.prod(np.sin(np.pi * nodes), axis=1)
    return u, 0.5 * u @ stiffness @ u, np.linalg.norm(u - exact, np.inf)


def make_inputs(n=7):
    nodes = np.mgrid[0 : 1 : n * 1j, 0 : 1 : n * 1j].reshape(2, -1).T
    first = np.arange(n * n).reshape(n, n)[:-1, :-1].ravel()
    lower, upper = np.c_[first, first + n, first + n + 1], np.c_[first, first + n + 1, first + 1]
    return nodes, np.vstack([lower, upper])
