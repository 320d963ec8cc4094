"""numpy.random: the same numbers, given as arrays on the current device."""

import numpy.random as _module

from .draws import Generator as Generator
from .draws import RandomState as RandomState
from .draws import adapted as _adapted
from .draws import default_rng as default_rng
from .namespace import adapter as _adapter

__getattr__, __dir__ = _adapter(_module, globals(), _adapted)
