"""Every bit survives storage, and what earlier releases stored still opens."""

import contextlib
import copy
import json
import pickle
import sqlite3
from pathlib import Path

import numpy as np
import pytest
from oracle import assert_same, everything, raw
from programs import python

import double32_dtype as d32
from double32_dtype import double32

STORED = Path(__file__).parents[1] / "stored"
NATIVE = np.dtype(double32)
SWAPPED = NATIVE.newbyteorder()
RECORD = np.dtype([("id", "u1"), ("value", NATIVE), ("others", SWAPPED, 2)])
VALUES = raw([1, -0.0, np.inf, np.nan, 2.0**-149, 1 / 3], [2.0**-100, 0, 0, 0, 0, -1e-9])


def arrays():
    noise = np.random.default_rng(1).bytes(1201)
    yield np.frombuffer(noise, NATIVE, 150).reshape(10, 15).T
    yield np.frombuffer(noise, SWAPPED, 150)[::2]
    yield np.frombuffer(noise, NATIVE, 150, offset=1)
    yield np.frombuffer(noise, RECORD, 48)
    yield np.zeros((0, 3), NATIVE)


def assert_identical(got, want):
    assert (got.dtype, got.shape, got.tobytes()) == (want.dtype, want.shape, want.tobytes())


@pytest.mark.parametrize("x", list(arrays()))
def test_npy_and_npz(x, tmp_path):
    np.save(tmp_path / "x.npy", x, allow_pickle=False)
    np.savez_compressed(tmp_path / "x.npz", x=x)
    assert_identical(np.load(tmp_path / "x.npy"), x)
    assert_identical(np.load(tmp_path / "x.npy", mmap_mode="r"), x)
    with np.load(tmp_path / "x.npz") as archive:
        assert_identical(archive["x"], x)


@pytest.mark.parametrize("x", list(arrays()))
def test_pickle_and_copy(x):
    clones = [pickle.loads(pickle.dumps(x, protocol)) for protocol in range(6)]
    for clone in [*clones, copy.copy(x), copy.deepcopy(x)]:
        assert_identical(clone.astype(x.dtype), x)
    assert np.dtype(double32).isnative


def test_raw_files_and_memmap(tmp_path):
    VALUES.tofile(tmp_path / "x")
    assert_identical(np.fromfile(tmp_path / "x", double32), VALUES)
    mapped = np.memmap(tmp_path / "x", double32)
    mapped *= 2
    mapped.flush()
    assert_same(np.fromfile(tmp_path / "x", double32), 2 * VALUES)


def test_a_dtype_with_metadata_leaves_the_shared_one_alone():
    clone = pickle.loads(pickle.dumps(np.dtype(SWAPPED, metadata={"unit": "m"})))
    assert (clone, clone.metadata) == (SWAPPED, {"unit": "m"})
    assert np.dtype(double32).metadata is None


def test_byteswap_swaps_each_word_in_place():
    x = raw(1, 2.0**-30)
    for value in (x, np.array([x])):
        assert value.byteswap().tobytes() == np.float32([1, 2.0**-30]).byteswap().tobytes()
        assert value.byteswap().byteswap() == x
    swapped = np.array([x, 0], SWAPPED)
    assert (swapped[0], swapped.tolist(), np.count_nonzero(swapped)) == (x, [1 + 2.0**-30, 0], 1)
    assert not np.can_cast(NATIVE, SWAPPED, "no")
    assert np.can_cast(NATIVE, SWAPPED, "equiv")


def test_nothing_says_that_the_bytes_are_float64():
    assert f"{NATIVE.kind}{NATIVE.itemsize}" == "W8"
    assert {"f": "float", "W": "pair"}[NATIVE.kind] == "pair"
    assert NATIVE not in (np.dtype(np.float64), np.dtype("V8"))
    assert np.dtype(VALUES.__array_interface__["typestr"]) == NATIVE
    with pytest.raises(ValueError, match="buffer"):
        memoryview(VALUES)
    with pytest.raises(BufferError):
        VALUES.__dlpack__()
    result = python(f"import numpy; numpy.load({str(STORED / 'little.npy')!r})", check=False)
    assert "ValueError" in result.stderr
    assert "'<double32'" in result.stderr


def test_stored_files_still_open():
    """These were written by release 0.1.0. Never write them again."""
    assert_same(np.load(STORED / "little.npy").astype(double32), VALUES)
    assert_same(np.load(STORED / "big.npy").astype(double32), VALUES)
    assert_same(np.fromfile(STORED / "words.bin", "<double32").astype(double32), VALUES)
    with np.load(STORED / "records.npz") as archive:
        assert_same(archive["records"]["value"].astype(double32), VALUES)
    for protocol in (2, 5):
        little, big, scalar, dtype, ufunc = pickle.loads(
            (STORED / f"protocol{protocol}.pickle").read_bytes()
        )
        assert_same(np.stack([little, big]), np.stack([VALUES, VALUES]))
        assert (scalar, dtype, ufunc) == (VALUES[0], double32, d32.fast.add)


def test_a_pickled_ufunc_names_its_own_module():
    script = (
        "import multiprocessing, pickle; from double32_dtype import fma; print(pickle.dumps(fma))"
    )
    assert "double32_dtype._core" in python(script).stdout


def test_a_pickle_imports_the_package_by_itself():
    path = str(STORED / "protocol5.pickle")
    script = (
        f"import pathlib, pickle; print(pickle.loads(pathlib.Path({path!r}).read_bytes())[0].dtype)"
    )
    assert python(script).stdout.strip() == "double32"


def test_the_kind_passes_the_tests_for_a_float():
    assert [NATIVE.kind == letter for letter in "Wfi"] == [True, True, False]
    assert [letter != SWAPPED.kind for letter in "Wfi"] == [False, False, True]
    assert NATIVE.kind in ("f", "c")
    assert [NATIVE.kind in letters for letters in ("cfO", "iub")] == [True, False]


def test_the_kind_is_spelled_w():
    kind = NATIVE.kind
    spellings = [str(kind), f"{kind}", f"{kind:1}", "%s" % kind, kind + "", "" + kind]  # noqa: UP031
    spellings += [kind.upper(), kind.lower().upper(), kind.encode().decode(), repr(kind)[1:-1]]
    spellings += [pickle.loads(pickle.dumps(kind)), copy.copy(kind), copy.deepcopy(kind)]
    assert {(type(spelling), spelling) for spelling in spellings} == {(str, "W")}
    assert kind + kind == "WW"
    with pytest.raises(TypeError):
        kind + 8


@pytest.mark.parametrize("protocol", [2, 5])
@pytest.mark.parametrize("order", "<>")
def test_a_pickle_of_records_with_objects_keeps_every_bit(order, protocol):
    x, pair = everything(1, 500), NATIVE.newbyteorder(order)
    records = np.zeros(500, [("x", pair), ("name", object), ("inner", [("y", pair)])])
    records["x"], records["inner"]["y"] = x, x[::-1]
    loaded = pickle.loads(pickle.dumps(records, protocol))
    assert_same(loaded["x"].astype(double32), x)
    assert_same(loaded["inner"]["y"].astype(double32), x[::-1])
    assert json.dumps([row[0] for row in records.tolist()]) == json.dumps(x.tolist())


def test_sqlite_stores_a_number():
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        assert database.execute("select ?", [double32(2.5)]).fetchall() == [(2.5,)]


@pytest.mark.parametrize("size", [5, 8, 11])
def test_a_cast_to_void_gives_the_bytes(size):
    want = [v.tobytes()[:size].ljust(size, b"\0") for v in np.tile(VALUES, 100)[::-1]]
    assert np.tile(VALUES, 100)[::-1].astype(f"V{size}").tolist() == want
