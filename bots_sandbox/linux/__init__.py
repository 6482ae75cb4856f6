"""Everything that needs Linux: the sandbox's layers, and a clock that counts CPU time."""
