"""Cuts a program into kernels: what is fused, what is stored, and what is written in place."""

from .plan import Plan, Task, schedule
from .program import Input, Program

__all__ = ["Input", "Plan", "Program", "Task", "schedule"]
