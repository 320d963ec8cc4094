"""Zarr, HDF5 and Parquet keep every bit, and no reader takes the bytes for float64."""

import importlib
import json
import tomllib

import numpy as np
import pytest
from oracle import assert_same, everything, raw, words
from programs import ROOT, neighbour, python

from double32_dtype import double32

h5py, pd, xr, zarr = map(neighbour, ["h5py", "pandas", "xarray", "zarr"])
pa, parquet = neighbour("pyarrow"), neighbour("pyarrow.parquet")
neighbour("double32_dtype.pandas"), neighbour("double32_dtype.zarr")

STORED = ROOT / "tests" / "stored"
VALUES = raw([1, -0.0, np.inf, np.nan, 2.0**-149, 1 / 3], [2.0**-100, 0, 0, 0, 0, -1e-9])
X = everything(1, 60_000).reshape(200, 300)


def test_stored_files_still_open():
    """These were written by the first release that had the formats. Never write them again."""
    array = zarr.open_array(STORED / "array.zarr", mode="r")
    assert_same(array[:], np.append(VALUES, VALUES[[0, 0, 0]]))  # the last chunk is not stored
    assert_same(pd.read_parquet(STORED / "column.parquet").value.to_numpy(), VALUES)
    with h5py.File(STORED / "opaque.h5") as file:
        assert_same(file["little"][...].astype(double32), VALUES)
        assert_same(file["big"][...].astype(double32), VALUES)


def test_readers_without_the_package():
    script = """
import h5py, pandas, pyarrow.parquet, zarr
for read in [
    lambda: zarr.open_array("array.zarr", mode="r")[0],
    lambda: h5py.File("opaque.h5")["little"][0],
    lambda: pandas.read_parquet("column.parquet").value[0],
    lambda: pyarrow.parquet.read_table("column.parquet")["value"][0].as_py(),
]:
    try:
        print(read())
    except (TypeError, ValueError) as error:
        print("refused" if "double32" in str(error) or "W8" in str(error) else error)
"""
    hidden = """
import importlib.metadata, sys
sys.modules["double32_dtype"] = None
importlib.metadata.Distribution.entry_points = ()
"""
    lines = python(hidden + script, cwd=STORED).stdout.splitlines()
    both_words = str({"hi": 1.0, "lo": 2.0**-100})
    assert set(lines[:3]) <= {"refused", both_words}
    assert lines[3:] == [both_words]


@pytest.mark.parametrize("endian", ["little", "big"])
@pytest.mark.parametrize("order", "<>")
def test_zarr_chunks_are_the_words(order, endian, tmp_path):
    x = X.astype(X.dtype.newbyteorder(order))
    serializer = zarr.codecs.BytesCodec(endian=endian)
    zarr.create_array(tmp_path, data=x, chunks=(100, 300), serializer=serializer, compressors=None)
    assert_same(zarr.open_array(tmp_path)[...].astype(double32), X)
    stored = np.fromfile(tmp_path / "c" / "0" / "0", np.dtype("f4").newbyteorder(endian))
    assert stored.astype("f4").tobytes() == X[:100].tobytes()
    metadata = json.loads((tmp_path / "zarr.json").read_text())
    assert (metadata["data_type"], metadata["fill_value"]) == ("double32_dtype.double32", "0.0")


@pytest.mark.parametrize("fill", VALUES, ids=str)
def test_zarr_fill_values(fill, tmp_path):
    array = zarr.create_array(tmp_path, shape=12, chunks=(1,), dtype=double32, fill_value=fill)
    array[:8] = np.append(VALUES, raw([0, 1]))
    assert_same(zarr.open_array(tmp_path)[:], np.concatenate([VALUES, raw([0, 1]), [fill] * 4]))


def test_zarr_shards(tmp_path):
    array = zarr.create_array(tmp_path, data=X, chunks=(50, 70), shards=(100, 140))
    array[3, 5] = VALUES[0]
    assert_same(zarr.open_array(tmp_path)[3:, 5], np.append(VALUES[0], X[4:, 5]))


@pytest.mark.parametrize(("fill", "error"), [("one", ValueError), ([1, 2], TypeError)])
def test_a_bad_fill_value_is_named(fill, error):
    with pytest.raises(error, match=r"double32.*(one|1, 2)"):
        zarr.create_array({}, shape=2, dtype=double32, fill_value=fill)


@pytest.mark.parametrize("extra", [{}, {"configuration": {}}, {"configuration": {"words": 3}}])
def test_the_zarr_data_type_may_be_an_object(extra, tmp_path):
    zarr.create_array(tmp_path, data=VALUES)
    metadata = json.loads((tmp_path / "zarr.json").read_text())
    metadata["data_type"] = {"name": metadata["data_type"]} | extra
    (tmp_path / "zarr.json").write_text(json.dumps(metadata))
    if extra.get("configuration"):
        with pytest.raises(ValueError, match="words"):
            zarr.open_array(tmp_path)
    else:
        assert_same(zarr.open_array(tmp_path)[:], VALUES)


def test_other_zarr_arrays_get_no_warning_from_us():
    python("import zarr; zarr.create_array({}, shape=2, dtype='f4'); import double32_dtype.zarr")


def test_the_entry_point_names_the_data_type():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    module, name = project["entry-points"]["zarr.data_type"]["double32"].split(":")
    found = zarr.create_array({}, shape=2, dtype=double32).metadata.data_type
    assert type(found) is getattr(importlib.import_module(module), name)


@pytest.mark.parametrize("chunks", [None, {}])
def test_xarray_writes_appends_and_reopens(chunks, tmp_path):
    data = xr.Dataset({"v": (("t", "y"), X)})
    data.isel(t=slice(120)).to_zarr(tmp_path, mode="w", consolidated=False)
    data.isel(t=slice(120, None)).to_zarr(tmp_path, append_dim="t", consolidated=False)
    reopened = xr.open_zarr(tmp_path, chunks=chunks, consolidated=False)
    assert_same(reopened.v.values, X)
    reopened.to_zarr(tmp_path / "again", consolidated=False)
    assert_same(zarr.open_array(tmp_path / "again" / "v")[...], X)


@pytest.mark.parametrize("order", "<>")
def test_hdf5_opaque_type(order, tmp_path):
    dtype = X.dtype.newbyteorder(order)
    with h5py.File(tmp_path / "x.h5", "w") as file:
        file.create_dataset("x", data=X.astype(h5py.opaque_dtype(dtype)), compression="gzip")
    with h5py.File(tmp_path / "x.h5") as file:
        assert file["x"].id.get_type().get_tag() == f"NUMPY:{order}W8".encode()
        assert file["x"][50:, ::3].tobytes() == X[50:, ::3].astype(dtype).tobytes()


def test_parquet_and_arrow(tmp_path):
    x = X.ravel()[::-1]
    frame = pd.DataFrame({"value": pd.array(x, "double32")})
    frame.to_parquet(tmp_path / "x", row_group_size=7000)
    assert_same(pd.read_parquet(tmp_path / "x").value.to_numpy(), x)
    table = parquet.read_table(tmp_path / "x")
    assert_same(
        table.slice(6990, 20).to_pandas(ignore_metadata=True).value.to_numpy(), x[6990:7010]
    )
    struct = table["value"].combine_chunks().storage
    assert np.array_equal(struct.is_null(), np.isnan(x))
    assert np.array_equal(struct.drop_null().field("lo"), words(x[~np.isnan(x)])[1])
    frame[:0].to_parquet(tmp_path / "x")
    assert pd.read_parquet(tmp_path / "x").equals(frame[:0])


@pytest.mark.parametrize("format", ["parquet", "feather"])
def test_a_categorical_is_stored_as_its_values(format, tmp_path):
    frame = pd.DataFrame({"value": pd.Categorical(pd.array(np.tile(VALUES, 2), "double32"))})
    getattr(frame, f"to_{format}")(tmp_path / "x")
    stored = getattr(pd, f"read_{format}")(tmp_path / "x")
    assert_same(stored.value.to_numpy(), np.tile(VALUES, 2))


def test_arrow_data_of_another_type_is_refused():
    with pytest.raises(TypeError, match="not as double"):
        pd.api.types.pandas_dtype("double32").__from_arrow__(pa.array([1.5]))
