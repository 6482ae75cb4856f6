from django.utils.translation import gettext_lazy as _

from arena.accounts.personal_data import EXPORTED_TABLES, ExportedTable
from arena.jobs.steps import STEPS, Pace, Step
from arena.leagues.attention import NEEDS_ATTENTION
from arena.leagues.managing.archiving import BEFORE_DELETING
from arena.leagues.managing.removal import AFTER_REMOVING, REMOVAL_EFFECTS
from arena.leagues.navigation import MANAGE_PAGES, ManagePage, Section
from arena.roster import attention, league_acts
from arena.roster.invitations import links_to_mail, send_links
from arena.roster.models import Student

STEPS.add(Step(send_links, Pace.MAIL, due=links_to_mail))
MANAGE_PAGES.add(
    ManagePage("roster", _("Class list"), 10, subpages=("roster-preview",), section=Section.COURSE)
)
NEEDS_ATTENTION.add(attention.concerns)
AFTER_REMOVING.add(league_acts.revoke_link)
REMOVAL_EFFECTS.add(league_acts.effects_of_removal)
BEFORE_DELETING.add(league_acts.delete_class_list)

EXPORTED_TABLES.add(
    ExportedTable(
        "courses.student.user",
        "league_id student_id given_name family_name email group login canvas_id dropped_at",
        lambda user: Student.objects.filter(user=user),
    )
)
