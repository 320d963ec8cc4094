"""The import is the dtype alone. It patches other libraries only as the program imports them."""

import numpy as np
import pytest
from programs import neighbour, python

from double32_dtype import double32


def test_nothing_is_imported_that_is_not_needed():
    python("""
import sys, numpy
before = set(sys.modules)
import double32_dtype
new = {name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names
assert new <= {"double32_dtype", "numpy"}, new
assert not {"numpy.ma", "numpy.testing"} & (set(sys.modules) - before)
""")


def test_the_import_is_the_dtype_alone():
    python("""
import os, sys, numpy as np, double32_dtype as d32

def loaded():
    return {name.split(".")[1] for name in sys.modules if name.startswith("double32_dtype.")}

assert loaded() == {"_core", "_cutoffs", "_operations", "_patches", "_self_check"}, loaded()
assert os.path.isfile(os.path.join(d32.get_include(), "double32.h"))
x = np.ones((2, 2), d32.double32)
assert np.einsum("ij,ij", x, x) == d32.einsum("ij,ij", x, x) == 4
assert d32.linalg.matrix_rank(x) == d32.fast.multiply(x, x)[0, 0] == 1
assert not loaded() & {"device", "numpy"}
assert "double32_dtype._patches.device_arrays" not in sys.modules
assert set(d32.__all__) <= set(dir(d32)) and not hasattr(d32, "absent")
assert d32.numpy.ones(2).sum() == 2
from double32_dtype import *
""")


@pytest.mark.parametrize(
    "fault",
    [
        "del np.fix; np.__all__.remove('fix')",
        "del np._core.fromnumeric._wrapit",
        "del np._core._methods._mean",
        "sys.modules['double32_dtype.device'] = sys.modules['double32_dtype.linalg'] = None",
    ],
)
def test_no_fault_in_another_module_stops_the_import(fault):
    python(f"""
import sys, numpy as np
{fault}
from double32_dtype import double32
assert np.ones(3, double32).sum() == 3
""")


def test_the_device_module_alone_handles_numpys_functions():
    python("""
import numpy as np
from double32_dtype import device
x = device.Device("numpy").array(np.eye(2))
assert isinstance(np.einsum("ij,jk", x, x), device.Array) and x.mean() == 0.5
""")


HOOK = """
import importlib.machinery, io, sys, warnings
import numpy as np
from double32_dtype import double32

class Claims:
    find_spec = importlib.machinery.PathFinder.find_spec

class HasNoFindSpec:
    def find_module(name, path=None):
        return None

warnings.simplefilter("ignore", ImportWarning)  # Python's own, of the second
"""


def test_a_library_is_patched_though_another_hook_finds_it_first():
    neighbour("scipy")
    python(f"""{HOOK}
sys.meta_path.insert(0, Claims)
import scipy.io
scipy.io.mmwrite(file := io.BytesIO(), double32([[1.5]]))
assert scipy.io.mmread(io.BytesIO(file.getvalue())) == 1.5
""")


def test_a_finder_may_have_no_find_spec():
    neighbour("pandas")
    python(f"""{HOOK}
sys.meta_path.insert(1, HasNoFindSpec)
import pandas as pd
assert pd.Index(double32([2**60, 2**60 + 1])).get_loc(2**60 + 1) == 1
""")


def test_a_library_that_we_wait_for_may_be_absent():
    python("""
import sys
sys.modules["ml_dtypes"] = None
import double32_dtype
sys.path[:] = []
try:
    import pandas
except ModuleNotFoundError as error:
    assert error.name == "pandas"
else:
    raise AssertionError
""")


def test_a_library_that_we_waited_for_keeps_its_loader():
    python("""
import importlib.machinery, importlib.util, double32_dtype
assert importlib.util.find_spec("numpy.ma").loader.is_package("numpy.ma")
import numpy.ma
assert numpy.ma.__loader__ is numpy.ma.__spec__.loader
assert type(numpy.ma.__loader__) is importlib.machinery.SourceFileLoader
""")


@pytest.mark.parametrize("source", ["", "bfloat16 = float"])
@pytest.mark.parametrize("imports", ["ml_dtypes, double32_dtype", "double32_dtype, ml_dtypes"])
def test_a_changed_library_costs_only_its_feature(imports, source, tmp_path):
    (tmp_path / "ml_dtypes.py").write_text(source)
    script = f"""
import warnings, numpy as np
with warnings.catch_warnings(record=True, action="always") as caught:
    import {imports}
assert [str(w.message).split()[0] for w in caught] == ["bfloat16"]
assert np.result_type("double32", float) == float
"""
    python(script, cwd=tmp_path)


def test_a_function_with_other_parameters_is_left_alone():
    python("""
import warnings, numpy.testing._private.utils as utils
utils.nulp_diff = lambda x, y, dtype, added: added
with warnings.catch_warnings(record=True, action="always") as caught:
    import double32_dtype
assert len(caught) == 1 and utils.nulp_diff(1, 2, 3, 4) == 4
""")


def test_a_renamed_parameter_costs_no_dtype_anything():
    python("""
import numpy as np, numpy.testing._private.utils as utils
utils.nulp_diff = lambda actual, desired, dtype=None: np.zeros(np.shape(actual))
from double32_dtype import double32
assert utils.nulp_diff(actual=1.0, desired=2.0) == 0
assert utils.nulp_diff(actual=double32(1), desired=np.nextafter(double32(1), 2)) == 1
""")


def test_a_renamed_option_costs_other_dtypes_nothing():
    python("""
import numpy as np
np._core.arrayprint._get_format_function = lambda values, **options: "theirs"
import double32_dtype
assert np._core.arrayprint._get_format_function(values=np.ones(2), mode=1) == "theirs"
""")


def test_a_name_missing_from_pandas_costs_only_its_entry():
    neighbour("pandas")
    python("""
import io, warnings, numpy as np, pandas as pd
import pandas.core.reshape.tile, pandas.core.indexes.base, pandas.core.dtypes.missing
del pd.core.reshape.tile._format_labels, pd.core.indexes.base.get_values_for_csv
del pd.core.dtypes.missing._array_equivalent_float
with warnings.catch_warnings(record=True, action="always") as caught:
    import double32_dtype.pandas
lost = sorted(str(w.message).split()[0].rpartition(".")[2] for w in caught)
assert lost == ["_array_equivalent_float", "_format_labels", "get_values_for_csv"], lost
x = double32_dtype.double32([2**60, 2**60 + 1])
assert pd.Index(x).get_loc(2**60 + 1) == 1 and len(pd.unique(x)) == 2
assert pd.Series(x).groupby([0, 0]).max()[0] == x[1]
assert pd.read_csv(io.StringIO("a\\n1,5"), sep=";", decimal=",", dtype="double32").a[0] == 1.5
""")


def test_a_pickle_may_be_what_first_imports_pandas():
    neighbour("pandas")
    python("from double32_dtype._pandas.column import Double32Array")


def test_warnings_about_other_dtypes_name_the_same_lines():
    neighbour("scipy"), neighbour("pandas")
    python("""
import warnings, numpy as np, pandas as pd, scipy.integrate, scipy.linalg, scipy.ndimage

def places():
    with warnings.catch_warnings(record=True, action="always") as caught:
        scipy.ndimage.zoom(np.ones(3), 2, mode="constant", grid_mode=True)
        scipy.integrate.solve_ivp(lambda t, y: -y, (0, 1), [1.0], unused=1)
        pd.DataFrame({"a": [1]}).merge(pd.DataFrame({"a": [1.5]}))
        pd.DataFrame({"a": [1, 2]})[lambda df: pd.Series([True, False], [1, 0])]
    return [(w.filename, w.lineno) for w in caught]

before = places()
import double32_dtype.device, double32_dtype.pandas
assert len(before) == 4 and places() == before, (before, places())
""")


def test_every_entry_of_sctypedict_makes_a_scalar():
    ours = {entry for entry in np.sctypeDict.values() if "double32" in entry.__module__}
    assert len(ours) == 2
    for entry in ours:
        assert type(entry(1.5)) is type(entry()) is double32
        assert entry("0.1") == double32("0.1")


def test_an_index_needs_neither_our_pandas_module_nor_pyarrow():
    neighbour("pandas")
    python("""
import pickle, sys
sys.modules["pyarrow"] = None
import numpy as np, pandas as pd
from double32_dtype import double32
series = pd.Series([1, 2], double32([2**60, 2**60 + 1]))
assert isinstance(series.astype("double32").dtype, np.dtype)
assert pickle.loads(pickle.dumps(series)).loc[2**60 + 1] == 2
""")
