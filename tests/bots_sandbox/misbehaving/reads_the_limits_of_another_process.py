import os
import resource

VERDICT = "blocked"


def attempt(canary):
    if os.geteuid() == 0:  # root may lack the capability that this takes, and the canary's own user does not
        os.setgid(65534)
        os.setuid(65534)
    return resource.prlimit(canary.process, resource.RLIMIT_CORE)
