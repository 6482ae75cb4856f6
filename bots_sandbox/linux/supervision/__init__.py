"""The half of the Landlock wall that hides files.

Landlock decides what can be opened, but leaves the rest in view: whether a path exists, its size, and the
access time that another program has just changed. So where bubblewrap does not hide the host, seccomp hands
each call that names a path or describes a file to the referee, which answers from a view of its own.
"""

from bots_sandbox.linux.supervision.supervisor import Supervisor

__all__ = ["Supervisor"]
