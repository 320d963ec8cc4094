"""Spheres under one light, with Blinn-Phong shading and shadows, rendered to bytes."""

import numpy as np


def unit(v):
    return v / np.linalg.norm(v, axis=-1, keepdims=True)


def distances(origins, directions, centres, radii):
    offsets = origins[..., None, :] - centres
    b = np.einsum("...j,...sj->...s", directions, offsets)
    with np.errstate(invalid="ignore"):
        t = -b - np.sqrt(b**2 - (offsets**2).sum(-1) + radii**2)
    return np.where(t > 1e-6, t, np.inf)


def run(centres, radii, colours, width):
    eye, light = np.array([0, 0.3, -2]), np.array([5.0, 5, -10])
    forward = unit(centres.mean(0) - eye)
    right = unit(np.cross([0, 1, 0], forward))
    v, u = np.ogrid[0.4 : -0.4 : width * 1j, -0.4 : 0.4 : width * 1j]
    rays = unit(forward + u[..., None] * right + v[..., None] * np.cross(forward, right))
    t = distances(eye, rays, centres, radii)
    nearest = t.argmin(axis=-1)
    depth = np.take_along_axis(t, nearest[..., None], -1).squeeze(-1)
    hit = np.isfinite(depth)
    points = eye + depth[hit, None] * rays[hit]
    normals, to_light = unit(points - centres[nearest[hit]]), unit(light - points)
    lit = np.isinf(distances(points + 1e-4 * normals, to_light, centres, radii)).all(1)
    diffuse = np.maximum(np.sum(normals * to_light, 1), 0)
    shine = np.vecdot(normals, unit(to_light - rays[hit])).clip(0.5, 1) ** 20
    image = np.full((width, width, 3), 0.05)
    image[hit] += (lit * diffuse)[:, None] * colours[nearest[hit]] + (lit * shine)[:, None]
    return depth, (255 * np.clip(image, 0, 1) ** (1 / 2.2)).astype(np.uint8)


def make_inputs():
    centres = np.array([[0.75, 0.1, 1], [-0.75, 0.1, 2.25], [0.1, 0.5, 0.2]])
    return centres, np.array([0.6, 0.7, 0.2]), np.eye(3) * 0.8 + 0.1, 12
