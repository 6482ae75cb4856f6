from django.utils.translation import gettext_lazy as _

from arena.bots.checking import AFTER_ACCEPTING, SOURCE_INSPECTORS
from arena.bots.services import REFERENCES_CHANGED
from arena.jobs.kinds import JobKind
from arena.jobs.tasks import declare_jobs
from arena.leagues.attention import NEEDS_ATTENTION
from arena.leagues.managing.copying import COPIERS
from arena.leagues.navigation import MANAGE_PAGES, ManagePage, Section
from arena.similarity import attention, copies
from arena.similarity.base_files import copy_base_files
from arena.similarity.models import SimilarityReport
from arena.similarity.report import make_report

COMPARISONS = declare_jobs(
    JobKind(
        task="arena.compare_sources",
        jobs=SimilarityReport.objects.all,
        work=make_report,
        weight=2,
        max_slots=lambda slots: 1,
    )
)
SOURCE_INSPECTORS.add(copies.refuse_a_copy)
AFTER_ACCEPTING.add(copies.mark_if_copy)
REFERENCES_CHANGED.add(copies.mark_copies)
COPIERS.add(copy_base_files)
MANAGE_PAGES.add(
    ManagePage("likeness", _("Similar code"), 30, subpages=("side-by-side",), section=Section.BOTS)
)
NEEDS_ATTENTION.add(attention.concerns)
