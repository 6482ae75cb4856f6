"""Sends a page's forms as a browser would."""

import re
from collections import defaultdict
from html.parser import HTMLParser


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.found, self._select, self._textarea = [], None, None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.found.append({"action": attrs.get("action"), "fields": defaultdict(list), "buttons": {}})
        if not self.found:
            return
        form, name = self.found[-1], attrs.get("name")
        if tag == "input" and name and (attrs.get("type") != "checkbox" or "checked" in attrs):
            form["fields"][name].append(attrs.get("value", "on" if "checked" in attrs else ""))
        elif tag == "select":
            self._select = name
        elif tag == "option" and ("selected" in attrs or self._select not in form["fields"]):
            form["fields"][self._select] = [attrs.get("value")]
        elif tag == "textarea":
            self._textarea = name
        elif tag == "button":
            self._button = {name: attrs.get("value")} if name else {}

    def handle_data(self, data):
        if self._textarea:
            self.found[-1]["fields"][self._textarea], self._textarea = [data.strip()], None
        elif self.found and self.lasttag == "button" and data.strip():
            self.found[-1]["buttons"].setdefault(data.strip(), self._button)


def press(browser, page, label, nth=0, **changes):
    """Presses a button of a page that may have been loaded long ago, with these fields changed."""
    reader = _Forms()
    reader.feed(page.text)
    form = [each for each in reader.found if label in each["buttons"]][nth]
    return browser.post(
        form["action"] or page.wsgi_request.path, form["fields"] | form["buttons"][label] | changes
    )


def on_one_line(html):
    """Takes out the line breaks and the indentation that a template's formatting has added."""
    html = re.sub(r"\s+", " ", re.sub(r"\s*\n\s*>", ">", html))
    return re.sub(r"(<\w[^>]*>) ", r"\1", html).replace(" </", "</")
