from numpy.lib import *  # noqa: F403
