from arena.accounts.personal_data import EXPORTED_TABLES, ExportedTable
from arena.pages.models import Visit

EXPORTED_TABLES.add(
    ExportedTable("pages.visit.user", "seen_at earlier_at", lambda user: Visit.objects.filter(user=user))
)
