"""The house bot `expert`.

Its program is this folder under the name `expert`, so its modules import each other relatively, and
otherwise only what any uploaded bot can.
"""
