from arena.accounts.personal_data import EXPORTED_TABLES, ExportedTable
from arena.pages.models import Visit
from arena.web.panels import PANELS, Panel

EXPORTED_TABLES.add(
    ExportedTable("pages.visit.user", "seen_at earlier_at", lambda user: Visit.objects.filter(user=user))
)

PANELS.add(Panel("the site's header", "pages/frame/header.html"))
PANELS.add(Panel("warnings", "pages/frame/benched.html"))
PANELS.add(Panel("the site's footer", "pages/frame/footer.html"))
