from numpy.lib.stride_tricks import *  # noqa: F403
