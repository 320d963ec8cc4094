"""xarray gives float64's results, and keeps both words of a coordinate."""

import numpy as np
import pytest
from oracle import assert_same
from programs import neighbour

from double32_dtype import double32

xr = neighbour("xarray")
neighbour("scipy"), neighbour("zarr"), neighbour("double32_dtype.zarr")

W = 2**60 + 1

WORK = {
    "quantile": lambda d: d.quantile([0.5, 0.9]),
    "weighted mean": lambda d: d.weighted(d.t.astype(float)).mean(),
    "weighted deviation": lambda d: d.weighted(d.t).std(),
    "dot": lambda d: xr.dot(d.t, d.fillna(0)),
    "interp": lambda d: d.to_dataset().interp(t=[2.7]).v,
    "interpolate_na": lambda d: d.interpolate_na("t"),
    "differentiate": lambda d: d.fillna(0).differentiate("t"),
    "idxmax": lambda d: d.idxmax("t"),
    "slice": lambda d: d.sel(t=slice(0.5, 3)),
    "nearest": lambda d: d.sel(t=[2, 3.9], method="nearest"),
    "align": lambda d: d + d[1:],
    "align with float64": lambda d: d + d.assign_coords(t=d.t.astype(float) * 4),
    "outer join": lambda d: xr.align(d[:2], d[1:], join="outer")[1],
    "groupby": lambda d: d.groupby("t").sum(),
    "through pandas": lambda d: d.to_series().to_xarray().t,
}


@pytest.mark.parametrize("name", WORK)
def test_as_for_float64(name):
    got, want = (
        WORK[name](xr.DataArray(T([1, np.nan, 3, 5]), {"t": T([0, 1, 2.5, 4])}, name="v")).data
        for T in (double32, np.float64)
    )
    assert isinstance(got, np.ndarray)
    np.testing.assert_allclose(got.astype(float), want, rtol=1e-13, strict=True)


def test_a_coordinate_keeps_both_words(tmp_path):
    times = double32([W - 1, W, W + 1])
    data = xr.Dataset({"v": ("t", [0, 1, 2])}, {"t": times})
    data.to_zarr(tmp_path, mode="w", consolidated=False)
    joined = xr.concat([data.isel(t=[0]), data.isel(t=[1, 2])], "t")
    for same in (data, joined, xr.open_zarr(tmp_path, consolidated=False, chunks=None)):
        assert_same(same.t.data, times)
        assert [same.v.sel(t=label).item() for label in (W - 1, W, same.t[2])] == [0, 1, 2]
