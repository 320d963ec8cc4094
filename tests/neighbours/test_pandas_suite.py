"""pandas' own tests of an extension type."""

import numpy as np
import pytest
from programs import neighbour

from double32_dtype import double32

pd = neighbour("pandas")
neighbour("pyarrow")
adapter = neighbour("double32_dtype.pandas")
base = neighbour("pandas.tests.extension.base")

from pandas.tests.extension.conftest import *  # noqa: E402, F403 (its fixtures)

A, B, C = 0.5 + 2.0**-80 * np.arange(3, dtype=double32)  # one float64 for all three

EXPECTED_FAILURES = {
    "test_loc_setitem_with_expansion_preserves_ea_index_dtype": (
        "pandas makes a float64 index of the new label before it asks the extension type"
    ),
}


@pytest.fixture(autouse=True)
def expect_failures(request):
    for name, reason in EXPECTED_FAILURES.items():
        if name in (request.node.name, request.node.originalname):
            request.applymarker(pytest.mark.xfail(reason=reason, strict=True))


@pytest.fixture
def dtype():
    return adapter.Double32Dtype()


@pytest.fixture
def data():
    return pd.array(np.arange(1, 11, dtype=double32) / 7, "double32")


@pytest.fixture
def data_for_twos():
    return pd.array([2] * 10, "double32")


@pytest.fixture
def data_missing():
    return pd.array([np.nan, A], "double32")


@pytest.fixture
def data_for_sorting():
    return pd.array([B, C, A], "double32")


@pytest.fixture
def data_missing_for_sorting():
    return pd.array([B, np.nan, A], "double32")


@pytest.fixture
def data_for_grouping():
    return pd.array([B, B, np.nan, np.nan, A, A, B, C], "double32")


@pytest.fixture
def na_cmp():
    return lambda x, y: np.isnan(x) and np.isnan(y)


# All of them but those for arrays of two dimensions, which would only skip.
SUITES = [suite for suite in base.ExtensionTests.__bases__ if suite is not base.Dim2CompatTests]


class TestDouble32(*SUITES):
    series_scalar_exc = frame_scalar_exc = series_array_exc = divmod_exc = None

    def _supports_reduction(self, ser, op_name):
        return True

    def _supports_accumulation(self, ser, op_name):
        return True
