"""A writer that does not know the dtype refuses it or converts it. None takes it for float64."""

import gc

import numpy as np
import pytest
from programs import neighbour

h5py, pd, tifffile, xr, zarr = map(neighbour, ["h5py", "pandas", "tifffile", "xarray", "zarr"])
imageio, image = neighbour("imageio.v3"), neighbour("PIL.Image")
io, wav = neighbour("scipy.io"), neighbour("scipy.io.wavfile")
pa = neighbour("pyarrow")

# A writer that refuses may leave its file open.
pytestmark = pytest.mark.filterwarnings("ignore")

VALUES = np.arange(1, 13).reshape(6, 2) / 16


def through_h5py(x):
    with h5py.File("x.h5", "w") as file:
        file["x"] = x
        return file["x"][...]


def after(_written, read):
    return read


ROUND_TRIPS = {
    "tifffile": lambda x: after(tifffile.imwrite("x.tif", x), tifffile.imread("x.tif")),
    "imageio": lambda x: after(imageio.imwrite("x.tif", x), imageio.imread("x.tif")),
    "Pillow": lambda x: after(image.fromarray(x).save("x.tif"), tifffile.imread("x.tif")),
    "h5py": through_h5py,
    "h5py records": lambda x: through_h5py(np.rec.fromarrays([x, x]))["f1"],
    "wav": lambda x: after(wav.write("x.wav", 8000, x), wav.read("x.wav")[1]),
    "MATLAB 5": lambda x: after(io.savemat("x.mat", {"x": x}), io.loadmat("x.mat")["x"]),
    "MATLAB 4": lambda x: after(
        io.savemat("x.mat", {"x": x}, format="4"), io.loadmat("x.mat")["x"]
    ),
    "Matrix Market": lambda x: after(io.mmwrite("x.mtx", x), io.mmread("x.mtx")),
    "netCDF": lambda x: xr.load_dataarray(bytes(xr.DataArray(x).to_netcdf(engine="scipy"))),
    "Zarr 2": lambda x: zarr.create_array({}, data=x, zarr_format=2)[...],
    "Arrow": lambda x: pa.Tensor.from_numpy(x).to_numpy(),
    "Parquet": lambda x: after(pd.DataFrame(x).to_parquet("x"), pd.read_parquet("x")),
    "Stata": lambda x: after(pd.DataFrame(x).to_stata("x", write_index=False), pd.read_stata("x")),
    "JSON": lambda x: after(pd.DataFrame(x).to_json("x.json"), pd.read_json("x.json")),
    "ctypes": lambda x: np.ctypeslib.as_ctypes(x),
}
CONVERTERS = {"MATLAB 5", "MATLAB 4", "Matrix Market", "JSON"}


@pytest.mark.parametrize("name", ROUND_TRIPS)
def test_right_values_or_an_error(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    try:
        got = ROUND_TRIPS[name](VALUES.astype("double32"))
    except (TypeError, ValueError, KeyError, NotImplementedError):
        assert name not in CONVERTERS
        gc.collect()
        got = ROUND_TRIPS[name](VALUES)  # it was the dtype that it refused
    assert np.array_equal(np.asarray(got, float), VALUES)
