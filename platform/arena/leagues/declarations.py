from arena.jobs.steps import STEPS, Pace, Step
from arena.leagues.mail import notices_to_mail, send_notices

STEPS.add(Step(send_notices, Pace.MAIL, due=notices_to_mail))
