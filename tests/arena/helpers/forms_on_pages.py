"""Reads the forms of a page as a browser would send them."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin


@dataclass
class Form:
    action: str
    fields: dict[str, list[str]] = field(default_factory=dict)
    buttons: list[dict[str, list[str]]] = field(default_factory=list)

    def send(self, browser, **changes):
        return browser.post(self.action, self.fields | changes)


class _Reader(HTMLParser):
    def __init__(self, address):
        super().__init__()
        self.address, self.forms, self.form, self.open = address, [], None, None

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        if tag == "form" and has.get("method") == "post":
            self.forms.append(Form(urljoin(self.address, has.get("action", ""))))
            self.form = self.forms[-1]
        elif not self.form or "disabled" in has:
            return
        elif tag == "button" and has.get("type") != "button":
            self.form.buttons.append({has["name"]: [has.get("value", "")]} if "name" in has else {})
        elif tag == "input" and "name" in has and has.get("type") != "file":
            is_box = has.get("type") in ("checkbox", "radio")
            if "checked" in has or not is_box:
                self.form.fields.setdefault(has["name"], []).append(has.get("value", "on" if is_box else ""))
        elif tag in ("select", "textarea"):
            self.open = tag, has["name"]
        elif tag == "option" and ("selected" in has or self.open[1] not in self.form.fields):
            self.form.fields[self.open[1]] = [has["value"]]

    def handle_data(self, text):
        if self.form and self.open and self.open[0] == "textarea":
            self.form.fields[self.open[1]] = [text.removeprefix("\n")]

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = None
        elif tag in ("select", "textarea"):
            self.open = None


def forms_in(page):
    reader = _Reader(page.wsgi_request.get_full_path())
    reader.feed(page.text)
    return reader.forms


def form_with(browser, address, name):
    return next(form for form in forms_in(browser.get(address)) if name in form.fields)
