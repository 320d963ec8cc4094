"""The shift between two images: whole pixels by phase correlation, the rest by Lucas-Kanade."""

import numpy as np


def sample(image, rows, columns):
    r, c = np.floor(rows).astype(np.intp), np.floor(columns).astype(np.intp)
    a, b = rows - r, columns - c
    r, c = r % image.shape[0], c % image.shape[1]
    image = np.pad(image, (0, 1), "wrap")
    top = (1 - b) * image[r, c] + b * image[r, c + 1]
    return (1 - a) * top + a * ((1 - b) * image[r + 1, c] + b * image[r + 1, c + 1])


def run(fixed, moving):
    window = np.outer(*map(np.hanning, fixed.shape))
    cross = np.fft.fft2(moving) * np.fft.fft2(fixed).conj()
    surface = np.fft.fftshift(np.fft.ifft2(cross / (np.abs(cross) + 1e-3)).real)
    peak = np.unravel_index(np.argmax(surface), surface.shape)
    shift = np.array(peak, dtype=float) - np.array(surface.shape) // 2
    rows, columns = np.mgrid[: fixed.shape[0], : fixed.shape[1]]
    jacobian = np.column_stack([(g * window).ravel() for g in np.gradient(fixed)])
    for _ in range(2):
        error = (sample(moving, rows + shift[0], columns + shift[1]) - fixed) * window
        step, *_ = np.linalg.lstsq(jacobian, error.flatten(), rcond=None)
        shift -= step
    return shift, surface, np.sqrt(np.average(error**2, weights=window))


def make_inputs():
    y, x = np.indices((16, 16))
    return [np.exp(-((y - r) ** 2 + (x - c) ** 2 / 2) / 6) for r, c in [(7, 8), (9.3, 6.8)]]
