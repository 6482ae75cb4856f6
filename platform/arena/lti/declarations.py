from django.utils.translation import gettext_lazy as _

from arena.accounts.personal_data import ACCOUNT_DELETED, EXPORTED_TABLES, ExportedTable
from arena.grades.changes import GRADES_CHANGED
from arena.grades.gradebook.deliveries import DELIVERIES
from arena.jobs.kinds import JobKind
from arena.jobs.steps import STEPS, Step
from arena.jobs.tasks import declare_jobs
from arena.leagues.access import visible_leagues
from arena.leagues.attention import NEEDS_ATTENTION
from arena.leagues.managing.archiving import BEFORE_DELETING
from arena.leagues.managing.removal import REMOVAL_EFFECTS
from arena.leagues.members import ROLE_SET_BY_ANOTHER
from arena.leagues.navigation import MANAGE_PAGES, ManagePage, Section
from arena.lti import courses, selectors
from arena.lti.class_list import undo_match
from arena.lti.entering import forget_roles_of
from arena.lti.models import Auditor, Exchange, Identity, RoleLimit
from arena.lti.roles import limit_role
from arena.lti.scores import deliveries_in
from arena.lti.tasks import courses_due, queue_exchange, run_exchange
from arena.roster.linking import LINK_RENEWED, RENEWAL_EFFECTS
from arena.web.panels import PANELS, Panel

EXCHANGES = declare_jobs(
    JobKind(
        task="arena.exchange_with_platform",
        jobs=Exchange.objects.all,
        work=run_exchange,
        weight=2,
        beside_slots=lambda: 1,
        max_slots=lambda slots: 0,
    )
)
STEPS.add(Step.for_each(courses_due, queue_exchange))
GRADES_CHANGED.add(courses.exchange_soon)
DELIVERIES.add(deliveries_in)

MANAGE_PAGES.add(
    ManagePage(
        "league-platform",
        _("Learning platform"),
        50,
        lambda page: selectors.is_offered_to(page["league"]),
        section=Section.COURSE,
    )
)
PANELS.add(Panel("above the class list", "lti/follows_course.html", selectors.course_panel))
PANELS.add(Panel("above the gradebook", "lti/sends_grades.html", selectors.course_panel))
PANELS.add(Panel("an account's ways to sign in", "lti/identities.html", selectors.identities_panel))
PANELS.add(Panel("the operator's links", "lti/operators_link.html"))
NEEDS_ATTENTION.add(selectors.concerns)
REMOVAL_EFFECTS.add(selectors.effects_of_removal)
LINK_RENEWED.add(undo_match)
RENEWAL_EFFECTS.add(selectors.effects_of_renewal)
ROLE_SET_BY_ANOTHER.add(limit_role)
BEFORE_DELETING.add(courses.forget_course)

ACCOUNT_DELETED.add(forget_roles_of)
EXPORTED_TABLES.add(
    ExportedTable(
        "lti.rolelimit.user",
        "league_id role",
        lambda user: RoleLimit.objects.filter(user=user, league__in=visible_leagues(user)),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "lti.auditor.user",
        "course__league_id",
        lambda user: Auditor.objects.filter(user=user, course__league__in=visible_leagues(user)),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "lti.identity.user", "platform__name subject", lambda user: Identity.objects.filter(user=user)
    )
)
