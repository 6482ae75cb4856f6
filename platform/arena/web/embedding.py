"""Pages that other sites may show in a frame, and the page that gives the HTML for one."""

import functools
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from csp.decorators import csp_replace
from django import forms
from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from arena.web.addresses import whole_address
from arena.web.live import is_poll

View = Callable[..., HttpResponseBase]


class EmbedForm(forms.Form):
    """How an embedded page looks. Its fields are those of the page's query string."""

    theme = forms.ChoiceField(
        label=_("Colours"),
        choices=[("", _("As the reader prefers")), ("light", _("Light")), ("dark", _("Dark"))],
        required=False,
    )
    lang = forms.ChoiceField(
        label=_("Language"),
        choices=settings.LANGUAGES,
        required=False,
        widget=forms.Select({"translate": "no"}),
    )

    def chosen(self) -> dict[str, str]:
        """Returns the valid choices, and ignores the rest."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


def for_every_reader(view: View) -> View:
    """Makes a view's answer depend on its URL alone: it sees a visitor, UTC, and the language in `?lang=`."""

    @require_safe
    @functools.wraps(view)
    def decorated(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        request.user = AnonymousUser()
        language = EmbedForm(request.GET).chosen().get("lang", settings.LANGUAGE_CODE)
        with translation.override(language), timezone.override(None):
            response = view(request, **arguments)
        response["Content-Language"] = language
        return response

    return decorated


def embeddable(view: View) -> View:
    """Lets other sites frame a page. It is the same for every reader, so a click in it can do nothing."""

    @functools.wraps(view)
    def decorated(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, **arguments)
        except (Http404, PermissionDenied):
            # htmx drops the answer to a poll that fails, and would leave what is no longer public on show.
            return embedded_page(request, "web/not_embedded.html", status=200 if is_poll(request) else 404)

    framed: View = csp_replace({"frame-ancestors": ["*"]})(xframe_options_exempt(for_every_reader(decorated)))
    return framed


def embedded_page(
    request: HttpRequest, template: str, *, status: int = 200, **context: object
) -> HttpResponse:
    """Renders a page that extends `web/embedded.html`, without the context of the site's frame."""
    context |= {"request": request, "theme": EmbedForm(request.GET).chosen().get("theme", "")}
    return HttpResponse(
        render_to_string(template, context), status=status, headers={"Cache-Control": "no-cache"}
    )


def embed_code_page(request: HttpRequest, *, title: str, path: str, back: str, height: int) -> HttpResponse:
    """Gives the line of HTML that embeds the page at `path`, with a preview."""
    form = EmbedForm({"lang": translation.get_language()} | request.GET.dict())
    source = f"{path}?{urlencode(form.chosen())}".removesuffix("?")
    line = format_html(
        '<iframe src="{}" title="{}" width="100%" height="{}" style="border:0" loading="lazy"></iframe>',
        whole_address(request, source),
        title,
        height,
    )
    context = {"title": title, "back": back, "form": form, "line": line, "source": source, "height": height}
    return render(request, "web/embed_code.html", context)
