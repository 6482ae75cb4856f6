from django.utils.translation import gettext_lazy as _

from arena.jobs.steps import STEPS, Pace, Step
from arena.leagues.navigation import MANAGE_PAGES, ManagePage, Section, for_organisers
from arena.rehearsals.making import delete_sample, samples_without_a_league
from arena.rehearsals.selectors import notice_panel
from arena.rehearsals.viewing import viewing_panel
from arena.web.panels import PANELS, Panel

MANAGE_PAGES.add(ManagePage("rehearsal", _("Rehearsal"), 60, for_organisers, section=Section.COURSE))
PANELS.add(Panel("warnings", "rehearsals/viewing.html", viewing_panel, order=10))
PANELS.add(Panel("warnings", "rehearsals/notice.html", notice_panel, order=20))
STEPS.add(Step.for_each(samples_without_a_league, delete_sample, Pace.UPKEEP, can_wait=True))
