"""A constant-velocity Kalman filter with missing fixes, and the Rauch-Tung-Striebel smoother."""

import numpy as np


def run(fixes, dt):
    F = np.block([[np.eye(2), dt * np.eye(2)], [np.zeros((2, 2)), np.eye(2)]])
    Q = 0.1 * np.kron([[dt**3 / 3, dt**2 / 2], [dt**2 / 2, dt]], np.identity(2))
    H, R = np.eye(2, 4), np.diag([0.25, 0.16])
    x, P = np.r_[fixes[0], 0, 0], np.eye(4) * 10
    means, covariances, likelihood = [], [], 0.0
    for z in fixes:
        x, P = F.dot(x), F @ P @ F.T + Q
        if not np.isnan(z).any():
            y, S = z - H @ x, H @ P @ H.T + R
            K = P @ H.T @ np.linalg.inv(S)
            x += K @ y
            P -= K @ S @ K.T
            likelihood -= 0.5 * (y @ np.linalg.solve(S, y) + np.linalg.slogdet(2 * np.pi * S)[1])
        means.append(x)
        covariances.append(P)
    means, covariances = np.array(means), np.array(covariances)
    for k in reversed(range(len(fixes) - 1)):
        gain = covariances[k] @ F.T @ np.linalg.inv(F @ covariances[k] @ F.T + Q)
        means[k] += gain @ (means[k + 1] - F @ means[k])
    return means, np.sqrt(np.diagonal(covariances, axis1=1, axis2=2)), likelihood


def make_inputs():
    fixes = np.outer(np.arange(6), [1.0, 0.5]) + np.random.default_rng(0).normal(0, 0.4, (6, 2))
    fixes[3] = np.nan
    return fixes, 0.5
