from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.contrib.admin.models import LogEntry

from arena.accounts.personal_data import EXPORTED_TABLES, ExportedTable
from arena.accounts.sessions import forget_expired_sign_ins
from arena.jobs.steps import STEPS, Pace, Step
from arena.translation.models import ReadersLanguage

STEPS.add(Step(forget_expired_sign_ins, Pace.UPKEEP))

EXPORTED_TABLES.add(
    ExportedTable("accounts.token.user", "name created_at expires_at bot", lambda user: user.tokens.all())
)
EXPORTED_TABLES.add(
    ExportedTable(
        "account.emailaddress.user",
        "email verified primary",
        lambda user: EmailAddress.objects.filter(user=user),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "socialaccount.socialaccount.user",
        "provider uid last_login date_joined extra_data",
        lambda user: SocialAccount.objects.filter(user=user),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "languages.readerslanguage.user", "language", lambda user: ReadersLanguage.objects.filter(user=user)
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "admin.logentry.user", "action_time change_message", lambda user: LogEntry.objects.filter(user=user)
    )
)
