"""matplotlib draws what it draws for float64."""

import numpy as np
import pytest
from programs import neighbour

from double32_dtype import double32

matplotlib = neighbour("matplotlib")
colors, figures = neighbour("matplotlib.colors"), neighbour("matplotlib.figure")
backend = neighbour("matplotlib.backends.backend_agg")

AXIS = np.linspace(0.1, 6, 300).astype(double32)
FIELD = (np.sin(AXIS[:, None] * 3) * np.cos(AXIS * 2) + 1.01) / 2.02

PLOTS = {
    "imshow": lambda ax, t, z: ax.figure.colorbar(ax.imshow(z)),
    "imshow, enlarged": lambda ax, t, z: ax.imshow(z[::5, ::5]),
    "imshow, with gaps": lambda ax, t, z: ax.imshow(np.where(z > 0.9, np.nan, z)),
    "imshow, masked": lambda ax, t, z: ax.imshow(np.ma.masked_less(z, 0.2), vmin=z[0, 0]),
    "imshow, logarithmic": lambda ax, t, z: ax.imshow(z, norm=colors.LogNorm()),
    "imshow, in colour": lambda ax, t, z: ax.imshow(np.dstack([z, z.T, 1 - z])),
    "pcolormesh": lambda ax, t, z: ax.pcolormesh(t, t, z),
    "contourf": lambda ax, t, z: ax.contourf(t, t, z),
    "plot": lambda ax, t, z: ax.semilogy(t, z[:, ::100]),
    "scatter": lambda ax, t, z: ax.scatter(t, z[9], c=z[50], s=z[90] * 30),
    "hist": lambda ax, t, z: ax.hist(z.ravel(), 30),
    "hexbin": lambda ax, t, z: ax.hexbin(z.ravel(), z.T.ravel(), gridsize=20),
    "fill_between": lambda ax, t, z: ax.fill_between(t, z[9], z[50]),
    "errorbar": lambda ax, t, z: ax.errorbar(t[::9], z[9, ::9], z[50, ::9]),
    "quiver": lambda ax, t, z: ax.quiver(z[::20, ::20], z.T[::20, ::20], z[::20, ::20]),
}


def pixels(draw, dtype):
    figure = figures.Figure(figsize=(4, 3))
    draw(figure.subplots(), AXIS.astype(dtype), FIELD.astype(dtype))
    return np.frombuffer(backend.FigureCanvasAgg(figure).print_to_buffer()[0], np.uint32)


@pytest.mark.parametrize("name", PLOTS)
def test_pictures(name):
    want = pixels(PLOTS[name], float)
    assert len(np.unique(want)) > 50
    assert np.count_nonzero(pixels(PLOTS[name], double32) != want) == 0


def test_a_colormap():
    viridis = matplotlib.colormaps["viridis"]
    assert np.array_equal(viridis(FIELD), viridis(FIELD.astype(float)))
    assert viridis(FIELD[9, 9]) == viridis(float(FIELD[9, 9]))
