"""The import loads no other library, and waits for those that it has something to tell."""

import pytest
from programs import neighbour, python


def test_nothing_is_imported_that_is_not_needed():
    python("""
import sys, numpy
before = set(sys.modules)
import double32_dtype
new = {name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names
assert new <= {"double32_dtype", "numpy"}, new
assert not {"numpy.ma", "numpy.testing"} & (set(sys.modules) - before)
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
