"""Cuts a program into kernels: what is fused, what is stored, and what is written in place."""

from .cache import Plans
from .form import Form
from .plan import Task
from .program import Input, Program

__all__ = ["Form", "Input", "Plans", "Program", "Task"]
