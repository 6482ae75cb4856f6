"""Every app is wholly translated. `arena translations APP` lists the same faults."""

from collections import defaultdict

import pytest

from arena.translation.catalogs import app_folders, read_catalog
from arena.translation.catalogs.proofreading import catalog_faults
from arena.translation.catalogs.unmarked import unmarked_texts

APPS = app_folders()


@pytest.fixture
def league():
    """These tests need no database."""


@pytest.mark.parametrize("app", APPS)
def test_the_catalog_translates_exactly_what_is_marked(app):
    assert list(catalog_faults(APPS[app])) == []


@pytest.mark.parametrize("app", APPS)
def test_all_visible_text_is_marked(app):
    assert list(unmarked_texts(APPS[app])) == []


def test_apps_agree_on_a_text_that_they_share():
    """Django keeps one translation of a text. Where two are right, give one of them a context."""
    found = defaultdict(dict)
    for app, folder in APPS.items():
        for text, forms in read_catalog(folder).items():
            found[text.key, bool(text.plural)][app] = forms
    assert {key: by_app for key, by_app in found.items() if len(set(by_app.values())) > 1} == {}
