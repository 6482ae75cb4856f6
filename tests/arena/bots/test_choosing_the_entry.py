import re

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.bots.models import Bot, Version
from arena.storage.models import DiscardedFile
from bots_sandbox.program import zip_files
from tests.bots import FIRST_OPTION

BOT = FIRST_OPTION.encode()
TWO_BOTS = zip_files({"old_greedy.py": BOT, "src/agent.py": BOT, "tests/test_agent.py": b"assert 1"})


def asked(person, content=TWO_BOTS, page="/bots/upload/"):
    """Sends the file, and returns the hidden fields and the choices of the page that answers."""
    fields = {"name": "mine", "league": "basic", "file": SimpleUploadedFile("mine.zip", content)}
    text = person.browser.post(page, fields).text.partition("<main")[2].partition("</main>")[0]
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', text))
    return hidden, re.findall(r'type="radio" name="entry" value="(.*?)"', text)


def test_the_author_picks_the_entry_without_sending_the_file_again(ana, boris, worker):
    hidden, choices = asked(ana)
    assert (choices, Version.objects.filter(bot__owner=ana.user).count()) == (
        ["old_greedy.py", "src/agent.py"],
        0,
    )
    assert ana.browser.post("/bots/upload/", hidden | {"entry": "src/agent.py"}).status_code == 302
    worker.check_all()
    bot = Bot.objects.get(owner=ana.user)
    assert bot.active_version.source.entry == "src/agent.py"
    page = ana.browser.get(bot.get_absolute_url()).text
    assert re.search(r"starts from src/agent.py, as Python 3\.\d+.*\sLeft out.*: tests/", page)
    assert "src/agent.py" not in boris.browser.get(bot.get_absolute_url()).text
    assert "src/agent.py" not in boris.api.get(f"/api/v1/bots/{bot.pk}/").text

    new_version = f"/bots/{bot.pk}/upload/"
    hidden, _ = asked(ana, page=new_version)
    ana.browser.post(new_version, hidden | {"entry": "old_greedy.py"})
    assert bot.versions.get(number=2).source.entry == "old_greedy.py"


def test_a_held_file_is_its_senders_alone_and_does_not_stay(ana, boris):
    hidden, _ = asked(ana)
    choice = hidden | {"entry": "src/agent.py"}
    assert "no longer kept" in boris.browser.post("/bots/upload/", choice).text
    asked(ana, zip_files({"a.py": BOT, "b.py": BOT}))
    assert "no longer kept" in ana.browser.post("/bots/upload/", choice).text
    assert [default_storage.exists(each.path) for each in DiscardedFile.objects.all()] == [True]
    assert not Bot.objects.filter(owner__isnull=False).exists()


def test_the_api_takes_the_entry_as_a_field(ana):
    assert "old_greedy.py, src/agent.py" in ana.upload(TWO_BOTS).json()["detail"]
    assert "There is no file 'x.py'" in ana.upload(TWO_BOTS, entry="x.py").json()["detail"]
    assert ana.upload(TWO_BOTS, entry="src/agent.py").status_code == 201


def test_a_rejection_names_the_authors_own_file(ana, worker):
    bot = worker.ready(ana, "1 / 0\n", file_name="igrač.py")
    [version] = ana.api.get(f"/api/v1/bots/{bot.pk}/").json()["versions"]
    assert 'File "igrač.py", line 1' in version["error"]
    assert "starts from igrač.py" in version["description"]
