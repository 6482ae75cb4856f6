from typing import Any

from django import forms
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.contests.logos import logo_from
from arena.contests.models import MAX_MESSAGE_LENGTH, MAX_TITLE_LENGTH, Page
from arena.web.forms import SavesOnlyChanges


class MarkdownField(forms.CharField):
    def __init__(self, *, rows: int, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": rows}), **options)

    def has_changed(self, initial: Any, data: Any) -> bool:
        """Ignores line ends, which a browser sends as CR LF."""
        return (initial or "").strip().splitlines() != (data or "").strip().splitlines()


class PageForm(SavesOnlyChanges, forms.Form):
    text = MarkdownField(
        label=pgettext_lazy("of a page", "Text"),
        rows=16,
        help_text=_("Rules, prizes, schedule. Markdown works, without HTML and pictures."),
    )
    terms = MarkdownField(
        label=_("Terms of entry"),
        rows=6,
        help_text=_("If you write any, entrants must accept them. Changed terms must be accepted again."),
    )
    needs_approval = forms.BooleanField(label=_("An organiser approves each entrant"), required=False)
    this_date_only = forms.BooleanField(
        label=_("Change the page for this date only"),
        required=False,
        help_text=_("Otherwise what you change holds for every coming date of the series."),
    )

    def __init__(self, page: Page, data: Any) -> None:
        stored = {name: getattr(page, name) for name in ("text", "terms", "needs_approval")}
        super().__init__(data, initial=stored)
        if not page.contest.shares_page:
            del self.fields["this_date_only"]

    def changes(self) -> dict[str, Any]:
        """Returns only the changed fields, so that one date's own values don't spread to its series."""
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if self.fields[name].has_changed(self.initial.get(name), value)
        }


class LogoForm(forms.Form):
    logo = forms.FileField(
        label=_("Logo"),
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
        help_text=_("PNG, JPEG, WebP or GIF. A square one looks best."),
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)

    def page_fields(self) -> dict[str, bytes]:
        if file := self.cleaned_data["logo"]:
            return {"logo": logo_from(file)}
        return {"logo": b""} if self.cleaned_data["remove_logo"] else {}


class AnnouncementForm(SavesOnlyChanges, forms.Form):
    title = forms.CharField(label=_("Title"), max_length=MAX_TITLE_LENGTH)
    text = MarkdownField(label=pgettext_lazy("of a page", "Text"), rows=6, help_text=_("Markdown works."))


class EntryForm(forms.Form):
    """The form for entering a contest. It has only the fields that this user still needs to fill in."""

    def __init__(self, user: User, page: Page, data: Any = None) -> None:
        super().__init__(data)
        if page.contest.takes_bots:
            self.fields["bot"] = forms.ModelChoiceField(
                _free_bots(user, page), label=gettext("Bot"), empty_label=None
            )
        if page.awaits_approval_of(user):
            self.fields["message"] = forms.CharField(
                label=gettext("Message to the organisers (optional)"),
                required=False,
                max_length=MAX_MESSAGE_LENGTH,
            )
        if page.terms and not page.acceptance_by(user):
            self.fields["accept"] = forms.BooleanField(label=gettext("I accept these terms"))


def _free_bots(user: User, page: Page) -> Any:
    own = Bot.objects.owned_by(user).filter(league=page.league, retired=False, disqualified=False)
    free = own.exclude(pk__in=page.contest.entered_bots())
    if page.needs_approval:
        free = free.exclude(pk__in=page.applications.exclude(state="approved").values("bot"))
    return free.order_by("-pk")
