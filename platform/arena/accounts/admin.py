"""A reduced Django admin, in which the operator can find and suspend accounts, and reset passwords."""

from typing import Any

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, path, reverse
from django.utils.translation import gettext, gettext_lazy

from arena.accounts.authentication import signed_in
from arena.accounts.models import DELETED_PREFIX, User, folded
from arena.accounts.services import require_own_password


class OperatorsSite(admin.AdminSite):
    site_header = site_title = settings.SITE_NAME
    enable_nav_sidebar = False

    def get_urls(self) -> list[URLPattern | URLResolver]:
        """Returns only the list of people.

        Django's own sign-in page, which has no limit on guesses, and all its editing pages are left out.
        """
        people = self.get_model_admin(User)
        return [
            path(
                "", self.admin_view(lambda request: redirect("admin:accounts_user_changelist")), name="index"
            ),
            path("login/", self.login, name="login"),
            path("people/", self.admin_view(people.changelist_view), name="accounts_user_changelist"),
            path("jsi18n/", self.admin_view(self.i18n_javascript), name="jsi18n"),
        ]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """Returns no apps, since their admin pages are left out. Django would show a superuser dead links."""
        return []

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied(gettext("This is for the site's operator."))
        return redirect_to_login(reverse("admin:index"))

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        guarded = super().admin_view(view, cacheable)
        return lambda request: guarded(request) if self.has_permission(request) else self.login(request)


site = OperatorsSite()


@admin.register(User, site=site)
class PeopleAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    change_list_template = "accounts/people.html"
    list_display = ["username", "email", "is_active", "organises", "date_joined", "last_login", "undelivered"]
    list_display_links = None
    list_filter = ["is_active"]
    search_fields = ["username", "folded_name", "email"]
    ordering = ["-date_joined"]
    actions = ["suspend", "reinstate", "make_reset_link"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        people = User.objects.filter(is_sample=False)
        return people.exclude(username__startswith=DELETED_PREFIX, is_active=False)

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[User], search_term: str) -> Any:
        return super().get_search_results(request, queryset, folded(search_term.replace("\0", "")))

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.admin_site.has_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(boolean=True, description=gettext_lazy("Organiser"), ordering="is_organiser")
    def organises(self, user: User) -> bool:
        return user.is_organiser

    @admin.display(description=gettext_lazy("Undelivered mail"), ordering="mail_failure")
    def undelivered(self, user: User) -> str:
        return user.mail_failure

    @admin.action(description=gettext_lazy("Suspend: no signing in, and no API"))
    def suspend(self, request: HttpRequest, people: QuerySet[User]) -> None:
        if people.filter(is_staff=True).exists():
            messages.error(request, gettext("An operator can't be suspended here."))
            return
        self._log(request, people, "Suspended.")
        messages.success(
            request, gettext("Suspended: %(count)s.") % {"count": people.update(is_active=False)}
        )

    @admin.action(description=gettext_lazy("End the suspension"))
    def reinstate(self, request: HttpRequest, people: QuerySet[User]) -> None:
        self._log(request, people, "Ended the suspension.")
        messages.success(
            request, gettext("Active again: %(count)s.") % {"count": people.update(is_active=True)}
        )

    @admin.action(description=gettext_lazy("Make a link that resets the password"))
    def make_reset_link(self, request: HttpRequest, people: QuerySet[User]) -> None:
        if people.count() != 1 or not (user := people.filter(is_active=True, is_staff=False).first()):
            messages.error(request, gettext("Choose one person, who is neither suspended nor an operator."))
            return
        require_own_password(user)
        self._log(request, people, "Made a password-reset link.")
        key = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
        link = request.build_absolute_uri(reverse("account_reset_password_from_key", kwargs=key))
        text = gettext("Give this link to %(name)s. It works once, within three days: %(link)s")
        messages.success(request, text % {"name": user.username, "link": link})

    def _log(self, request: HttpRequest, people: QuerySet[User], what: str) -> None:
        """Writes to the admin log.

        People are named by id only, so a deleted account leaves no name behind.
        """
        LogEntry.objects.bulk_create(
            LogEntry(
                user=signed_in(request),
                object_id=str(pk),
                object_repr=f"account {pk}",
                action_flag=CHANGE,
                change_message=what,
            )
            for pk in people.values_list("pk", flat=True)
        )
