"""Cuts a program into kernels: what is fused, what is stored, and what is written in place."""

from .cache import Plans
from .form import Form
from .plan import Plan
from .program import Input, Program
from .task import Task
from .templates import Launches, Templates

__all__ = ["Form", "Input", "Launches", "Plan", "Plans", "Program", "Task", "Templates"]
