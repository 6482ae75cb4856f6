"""Registration, launches, accounts and roles, against an independent platform on loopback."""

import socket

import pytest
from django.test import Client

from arena.accounts.models import User
from arena.leagues.models import League
from arena.lti.entering import unlink_account
from arena.lti.models import Course, Identity, Platform, SigningKey
from arena.lti.platforms import new_registration_secret
from arena.lti.protocol import http
from arena.privacy.deletion import delete_account
from tests.arena.conftest import Person
from tests.arena.grades.terms import send_class_list, set_milestone
from tests.arena.helpers.browsing import press
from tests.arena.helpers.launches import answer, connect, exchange, launch, link, register, signed_form
from tests.learning_platform import ASSISTANT, INSTRUCTOR, LEARNER, LearningPlatform, Participant

VERA = Participant("Vera Zec", email="vera@faculty.example", student_id="0007")


def signed_in_as(browser):
    return (
        User.objects.filter(pk=browser.session.get("_auth_user_id"))
        .values_list("username", flat=True)
        .first()
    )


def test_a_site_without_a_platform_shows_none_of_it(teacher, course):
    for page in ("manage", "roster", "gradebook"):
        assert "platform" not in teacher.browser.get(f"/leagues/{course.slug}/{page}/").text.lower()
    for path in (f"/leagues/{course.slug}/platform/", "/lti/keys/", "/lti/login/"):
        assert teacher.browser.get(path).status_code == 404


def test_an_operator_registers_by_an_address_that_works_once_or_by_hand(teacher, settings):
    assert teacher.browser.get("/lti/platforms/").status_code == 403
    User.objects.filter(pk=teacher.user.pk).update(is_staff=True)
    assert "/lti/platforms/" in teacher.browser.get("/admin/people/").text
    press(teacher.browser, teacher.browser.get("/lti/platforms/"), "Make the address")
    address = teacher.browser.get("/lti/platforms/").context["address"]
    with LearningPlatform("canvas") as site:
        site.is_down = True
        assert "answered 503" in Client().get(site.registration_url(address)).text
        site.is_down = False
        done = Client().get(site.registration_url(address))
        assert (done.status_code, "X-Frame-Options" in done) == (200, False)
        assert "has been used" in Client().get(site.registration_url(address)).text
        again = site.registration_url(f"/lti/register/{new_registration_secret()}/")
        assert "registered already" in Client().get(again).text
    assert Platform.objects.get().keys_url == f"{site.url}/keys"

    settings.SITE_URL = "https://arena.example"
    fields = {"name": "Moodle", "issuer": "https://moodle.example", "client_id": "abc"}
    fields |= {name: f"https://moodle.example/{name}" for name in ("login_url", "token_url", "keys_url")}
    page = teacher.browser.get("/lti/platforms/")
    assert "https://arena.example/lti/launch/" in page.text
    assert (
        "starts with https"
        in press(teacher.browser, page, "Register", **fields | {"keys_url": "http://a.example"}).text
    )
    assert press(teacher.browser, page, "Register", **fields).status_code == 302
    assert Platform.objects.count() == 2
    (key,) = Client().get("/lti/keys/").json()["keys"]
    assert set(key) == {"kty", "kid", "n", "e", "alg", "use"}
    assert SigningKey.objects.get().private_pem.split()[4] not in teacher.browser.get("/lti/platforms/").text


@pytest.mark.parametrize("platform", ["canvas"], indirect=True)
def test_a_lecturer_adds_a_milestone_and_a_student_arrives_at_it_signed_in_and_listed(
    platform, teacher, course
):
    milestone, browser = set_milestone(teacher, course), Client()
    platform.people["vera"] = VERA
    assert "has no league yet" in launch(platform, browser, "vera").text
    framed = teacher.browser.get(platform.login_url("lecturer", "add"), headers={"Sec-Fetch-Dest": "iframe"})
    assert "frame-ancestors *" in framed["Content-Security-Policy"]
    assert not framed.cookies
    frame = framed.context["frame"]
    choices = answer(teacher.browser, launch(platform, teacher.browser, "lecturer", "add", frame), act="link")
    assert [league for league, _ in choices.context["offered"]] == [course]
    assert Client().get(f"/lti/frames/{frame}/").status_code == 204
    answer(teacher.browser, choices, activity=f"milestone-{milestone.pk}")
    platform.take_activity({"JWT": Client().get(f"/lti/frames/{frame}/").json()["token"]})
    assert [(each["label"], each["scoreMaximum"]) for each in platform.columns.values()] == [
        ("Beat greedy", 10)
    ]

    welcome = launch(platform, browser, "vera", 0)
    assert "the name ana" in answer(browser, welcome, act="make", username="ana").text.replace("&#x27;", "")
    assert (
        answer(browser, welcome, act="make", username="verica").wsgi_request.path
        == milestone.get_absolute_url()
    )
    row = course.roster.get()
    assert (row.name, row.student_id, row.email, row.member) == ("Vera Zec", "0007", VERA.email, "verica")
    elsewhere = Client()
    assert launch(platform, elsewhere, "vera").wsgi_request.path == f"/leagues/{course.slug}/course/"
    assert signed_in_as(elsewhere) == "verica"
    assert "teachers can add" in launch(platform, elsewhere, "vera", "add").text

    elsewhere.post("/accounts/delete/", {"proof": "verica"})
    answer(browser, launch(platform, browser, "vera"), act="make", username="vera2")
    assert (course.roster.get().pk, course.roster.get().member) == (row.pk, "vera2")


def test_a_launch_works_once_in_one_browser_and_only_with_the_platforms_signature(platform, teacher, course):
    connect(platform, teacher, course)
    browser, thief = Client(), Client()

    def refusal(browser, form):
        page = browser.post("/lti/launch/", form)
        assert page.status_code == 400
        return page.context["cause"]

    form = signed_form(platform, browser, "lecturer")
    assert refusal(thief, form) == "State not found"
    arrival, earlier = browser.post("/lti/launch/", form).url, form["id_token"]
    assert refusal(browser, form) == "Invalid Nonce."
    assert (thief.get(arrival).status_code, signed_in_as(thief)) == (404, None)

    form = signed_form(platform, browser, "lecturer")
    signed, signature = form["id_token"].rpartition(".")[0], earlier.rpartition(".")[2]
    assert "Signature" in refusal(browser, form | {"id_token": f"{signed}.{signature}"})
    for claims, cause in [
        ({"aud": "other"}, "No platform"),
        ({"azp": "other"}, "another client"),
        ({"sub": ["x"]}, ""),
    ]:
        assert cause in refusal(browser, signed_form(platform, browser, "lecturer", **claims))
    assert browser.post("/lti/launch/", {"state": "a", "id_token": "W10.W10.W10"}).status_code == 400
    assert signed_in_as(browser) is None

    fetched = platform.requests.count(("GET", "/keys"))
    assert launch(platform, browser, "lecturer").status_code == 200
    assert platform.requests.count(("GET", "/keys")) == fetched
    platform.key_number = 1
    assert launch(platform, thief, "lecturer").status_code == 200
    assert signed_in_as(thief) == "teacher"
    User.objects.filter(pk=teacher.user.pk).update(is_active=False)
    assert "suspended" in launch(platform, Client(), "lecturer").text


def test_a_platform_that_never_answers_is_given_up_on(platform, monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        Platform.objects.update(keys_url=f"http://127.0.0.1:{silent.getsockname()[1]}/keys")
        page = launch(platform, Client(), "lecturer")
    assert (page.status_code, "127.0.0.1 does not answer" in page.text) == (502, True)


def test_two_registrations_of_one_issuer_share_no_person_course_or_token(platform, teacher, course, worker):
    connect(platform, teacher, course)
    with LearningPlatform("canvas", "client-2", platform.issuer) as other:
        other.key_number = 1
        register(other)
        browser = Client()
        assert "Choose a username" in launch(other, browser, "lecturer").text
        colleague = Person("colleague", organiser=True)
        theirs = colleague.new_league(name="Theirs")
        other.people["vera"] = VERA
        connect(other, colleague, theirs)
        exchange(worker)
    assert [each.list_failure for each in Course.objects.all()] == [None, None]
    assert (course.roster.count(), theirs.roster.count(), course.is_staffed_by(colleague.user)) == (
        0,
        1,
        False,
    )


def test_a_claimed_address_or_name_gives_nobody_an_account(platform, teacher, ana, course, worker):
    send_class_list(
        teacher, course, "ID,Name,E-mail\n1,Ana Ilić,ana@faculty.example\n2,Ivo Lukić,ivo@faculty.example"
    )
    ana.browser.post(course.roster.get(student_id="1").invitation_path)
    ana.user.emailaddress_set.create(email="ana@faculty.example", verified=True)
    connect(platform, teacher, course)
    platform.people |= {
        "a": Participant("Ana Ilić", email="ana@faculty.example"),
        "impostor": Participant("Neko Drugi", email="ana@faculty.example", student_id="1"),
        "i": Participant("Ivo Lukić", email="IVO@faculty.example"),
    }
    exchange(worker)
    rows = [(each.name, each.student_id, each.member) for each in course.roster.all()]
    assert rows == [("Neko Drugi", "", None), ("Ana Ilić", "1", "ana"), ("Ivo Lukić", "2", None)]
    # Only the addresses that the lecturer gave can link an account.
    assert [each.links_itself for each in course.roster.all()] == [False, True, True]
    assert course.roster.get(student_id="2").email == "ivo@faculty.example"

    browser = Client()
    welcome = launch(platform, browser, "a")
    answer(browser, welcome, act="link")
    assert "under another account" in answer(browser, welcome, act="make", username="second").text
    assert (signed_in_as(browser), User.objects.filter(username="second").exists()) == (None, False)
    link(platform, ana, "a")
    assert "linked already" in link(platform, ana, "impostor").text
    assert Course.objects.get().course_members.get(subject="a").student.student_id == "1"

    unlink = f"/lti/identities/{Identity.objects.get(user=ana.user).pk}/unlink/"
    assert teacher.browser.post(unlink).status_code == 404
    assert "Set a password first" in ana.browser.post(unlink, follow=True).text


def test_where_accounts_come_only_from_single_sign_on_a_launch_makes_none(
    platform, teacher, course, settings
):
    connect(platform, teacher, course)
    settings.SIGN_UP, platform.people["vera"], browser = "sso", VERA, Client()
    page = answer(browser, launch(platform, browser, "vera"), act="make", username="vera")
    assert ("through your institution" in page.text, signed_in_as(browser)) == (True, None)


def test_a_role_counts_in_one_league_and_the_course_takes_back_only_what_it_gave(
    platform, teacher, ana, boris, course, worker
):
    connect(platform, teacher, course)
    administrator = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"
    test_student = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
    platform.people |= {
        "a": Participant("Ana Ilić", (INSTRUCTOR, ASSISTANT)),
        "b": Participant("Boris Jović", (INSTRUCTOR,)),
        "dean": Participant("Neki Dekan", (administrator,)),
        "test": Participant("Test Student", (LEARNER, test_student)),
    }
    link(platform, ana, "a")
    link(platform, boris, "b")
    for subject in ("dean", "test"):
        assert launch(platform, Client(), subject).status_code == 403

    def roles():
        teacher.send("post", f"leagues/{course.slug}/platform/")
        exchange(worker)
        return {each.user.username: each.role for each in course.memberships.all()}

    assert roles() == {"teacher": "owner", "ana": "assistant", "boris": "organiser"}
    boris.user.refresh_from_db()
    assert not boris.user.is_organiser
    assert not League.objects.get(slug="basic").is_staffed_by(boris.user)
    assert course.roster.count() == 0
    platform.people["a"].roles = ("Learner",)
    del platform.people["b"], platform.people["lecturer"]
    assert roles() == {"teacher": "owner", "ana": "player"}
    link(platform, ana, "a")
    assert course.roster.get().member == "ana"


def role_in(league, name):
    membership = league.memberships.filter(user__username=name).first()
    return membership and membership.role


@pytest.mark.parametrize("left_with", [None, "player", "assistant"])
def test_a_teacher_whom_an_organiser_has_removed_or_lowered_does_not_rise_again_through_the_course(
    platform, teacher, boris, course, left_with
):
    def set_role(name, role):
        member = f"leagues/{course.slug}/members/{course.memberships.get(user__username=name).pk}/"
        sent = teacher.send("patch", member, role=role) if role else teacher.send("delete", member)
        assert sent.status_code < 300

    connect(platform, teacher, course)
    platform.people["b"] = Participant("Boris Jović", (INSTRUCTOR,))
    link(platform, boris, "b")
    set_role("boris", left_with)
    User.objects.filter(pk=boris.user.pk).update(password="set")
    unlink_account(Identity.objects.get(subject="b"))
    boris.browser.force_login(User.objects.get(pk=boris.user.pk))
    link(platform, boris, "b")
    assert role_in(course, "boris") == left_with
    for roles in ((ASSISTANT,), (INSTRUCTOR,)):  # a teacher can change their own role in the course
        platform.people["b"].roles = roles
        launch(platform, boris.browser, "b")
        assert role_in(course, "boris") == left_with

    delete_account(boris.user)
    teacher.send("delete", f"leagues/{course.slug}/platform/")
    answer(teacher.browser, launch(platform, teacher.browser, "lecturer"), activity=f"league-{course.pk}")
    again = Person("again")
    link(platform, again, "b")
    assert role_in(course, "again") == ("assistant" if left_with == "assistant" else None)

    again.join(course)
    set_role("again", "organiser")
    delete_account(again.user)
    link(platform, Person("forgiven"), "b")
    assert role_in(course, "forgiven") == "organiser"


def test_a_teacher_who_was_removed_before_linking_stays_out_with_any_account(
    platform, teacher, boris, course
):
    connect(platform, teacher, course)
    membership = course.memberships.filter(user=boris.user)
    membership.update(is_organiser=True)
    teacher.send("delete", f"leagues/{course.slug}/members/{membership.get().pk}/")
    platform.people["b"] = Participant("Boris Jović", (INSTRUCTOR,))
    link(platform, boris, "b")
    assert role_in(course, "boris") is None
    delete_account(boris.user)
    again = Person("again")
    link(platform, again, "b")
    assert role_in(course, "again") is None
    platform.people["b"].roles = (LEARNER,)
    launch(platform, again.browser, "b")
    assert role_in(course, "again") == "player"


def test_a_milestone_has_one_column_however_many_activities_it_has(platform, teacher, course):
    milestone = set_milestone(teacher, course)
    connect(platform, teacher, course)

    def choose():
        choices = launch(platform, teacher.browser, "lecturer", "add", "frame")
        answer(teacher.browser, choices, activity=f"milestone-{milestone.pk}")
        return {"JWT": teacher.browser.get("/lti/frames/frame/").json()["token"]}

    for chosen in [choose(), choose()]:  # in two tabs, before either is saved
        platform.take_activity(chosen)
    platform.is_down = True
    platform.take_activity(choose())
    platform.is_down = False
    teacher.send("delete", f"leagues/{course.slug}/platform/")
    platform.take_activity(choose())
    assert ["lineItem" in each for each in platform.activities] == [True, False, False, False]
