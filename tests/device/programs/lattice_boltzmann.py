"""Flow past a cylinder on a D2Q9 lattice, with bounce-back walls."""

import numpy as np


def run(f, steps, tau=0.6):
    ny, nx, _ = f.shape
    cxs = np.array([0, 0, 1, 1, 1, 0, -1, -1, -1])
    cys = np.array([0, 1, 1, 0, -1, -1, -1, 0, 1])
    weights = np.array([4 / 9] + [1 / 9, 1 / 36] * 4)
    X, Y = np.meshgrid(range(nx), range(ny))
    cylinder = (X - nx / 4) ** 2 + (Y - ny / 2) ** 2 < (ny / 4) ** 2
    for _ in range(steps):
        for i, (cx, cy) in enumerate(zip(cxs, cys, strict=True)):
            f[:, :, i] = np.roll(f[:, :, i], (cy, cx), axis=(0, 1))
        bounced = f[cylinder, :][:, [0, 5, 6, 7, 8, 1, 2, 3, 4]]
        rho = np.sum(f, 2)
        ux, uy = np.sum(f * cxs, 2) / rho, np.sum(f * cys, 2) / rho
        cu = ux[..., None] * cxs + uy[..., None] * cys
        speed = (ux**2 + uy**2)[..., np.newaxis]
        f += -(f - rho[..., None] * weights * (1 + 3 * cu + 4.5 * cu**2 - 1.5 * speed)) / tau
        f[cylinder, :] = bounced
    ux[cylinder] = uy[cylinder] = 0
    vorticity = np.roll(ux, -1, 0) - np.roll(ux, 1, 0) - np.roll(uy, -1, 1) + np.roll(uy, 1, 1)
    vorticity[cylinder] = np.nan
    return vorticity, np.nanmax(np.abs(vorticity)), rho[~cylinder].mean()


def make_inputs():
    f = 1 + 0.01 * np.random.default_rng(0).standard_normal((8, 12, 9))
    f[:, :, 3] += 2
    return f, 2
