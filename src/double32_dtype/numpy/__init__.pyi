# A program is checked as the NumPy program that it is.

from numpy import *  # noqa: F403
from numpy import asarray

from .._core import double32 as double32
from . import special as special

asnumpy = asarray
