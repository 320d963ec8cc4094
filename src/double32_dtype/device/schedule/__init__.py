"""Cuts a program into kernels: what is fused, what is stored, and what is written in place."""

from .cache import Plans
from .form import Form
from .plan import Plan
from .program import Input, Program
from .task import Task

__all__ = ["Form", "Input", "Plan", "Plans", "Program", "Task"]
