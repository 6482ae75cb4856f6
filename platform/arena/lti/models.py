from django.db import models
from django.utils import timezone

from arena.accounts.models import User
from arena.grades.models.gradebook import MAX_COMMENT_LENGTH
from arena.jobs.models import Job
from arena.leagues.models import League, Role
from arena.roster.models import Student

MAX_ID_LENGTH = 255
"""LTI's limit for the id of a person, a course or a deployment."""


class SigningKey(models.Model):
    """The one key with which the site signs what it sends to platforms."""

    private_pem = models.TextField()
    public_pem = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return "the signing key"


class Platform(models.Model):
    """The site's registration with a learning platform. Hosted Canvas sites differ only in the client id."""

    name = models.CharField(max_length=60)
    issuer = models.CharField(max_length=MAX_ID_LENGTH)
    client_id = models.CharField(max_length=MAX_ID_LENGTH)
    login_url = models.CharField(max_length=1000, help_text="Where it authenticates a launch.")
    token_url = models.CharField(max_length=1000)
    keys_url = models.CharField(max_length=1000)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["issuer", "client_id"], name="one_platform_for_a_client")
        ]

    def __str__(self) -> str:
        return self.name


class Identity(models.Model):
    """Says which account a platform's person signs in to."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="identities")
    subject = models.CharField(max_length=MAX_ID_LENGTH, help_text="The platform's own id for the person.")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        verbose_name_plural = "identities"
        constraints = [
            models.UniqueConstraint(fields=["platform", "subject"], name="one_account_for_a_subject"),
            models.UniqueConstraint(fields=["platform", "user"], name="one_subject_for_an_account"),
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.platform}"


class Course(models.Model):
    """A platform's course, and the league that it is connected to. The league's lock guards all its rows."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="connected_courses")
    deployment_id = models.CharField(max_length=MAX_ID_LENGTH)
    context_id = models.CharField(max_length=MAX_ID_LENGTH)
    title = models.CharField(max_length=200)
    league = models.OneToOneField(League, models.CASCADE, related_name="+")
    members_url = models.TextField(blank=True, help_text="Empty until a launch has named it, as is the next.")
    line_items_url = models.TextField(blank=True)
    grade_scopes = models.JSONField(default=list, help_text="What the site may do with the course's grades.")

    due_at = models.DateTimeField(default=timezone.now, db_index=True, help_text="Of its next exchange.")
    list_due_at = models.DateTimeField(default=timezone.now, help_text="When its members are read again.")
    listed_at = models.DateTimeField(null=True, help_text="When its members were last read.")
    list_failure = models.JSONField(null=True, help_text="A phrase: why they could not be read since.")
    grades_failure = models.JSONField(null=True, help_text="A phrase: why no grade can be sent just now.")
    failures = models.PositiveIntegerField(default=0, help_text="Exchanges in a row that could send nothing.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["platform", "deployment_id", "context_id"], name="one_league_for_a_course"
            )
        ]

    def __str__(self) -> str:
        return self.title


class CourseMember(models.Model):
    """A person whom the platform has named in a course, whether or not they have an account."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="course_members")
    subject = models.CharField(max_length=MAX_ID_LENGTH)
    role = models.CharField(max_length=10, choices=Role, blank=True, help_text="Empty once they have left.")
    applied_role = models.CharField(
        max_length=10, choices=Role, blank=True, help_text="`role`, when their account last followed it."
    )
    granted_role = models.CharField(
        max_length=10, choices=Role, blank=True, help_text="A staff role that they owe to the course alone."
    )
    own_role = models.CharField(
        max_length=10, choices=Role, blank=True, help_text="The staff role that they held before that one."
    )
    student = models.OneToOneField(Student, models.SET_NULL, null=True, related_name="+")
    claimed_details = models.JSONField(
        default=dict, help_text="Their name, id and address, while the staff have yet to choose their row."
    )
    launched_at = models.DateTimeField(null=True, help_text="A list that was read earlier can't drop them.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "subject"], name="one_member_for_a_subject")]

    def __str__(self) -> str:
        return f"member {self.pk} of {self.course}"


class RowMatch(models.Model):
    """A row that was on the class list before a member got it, which may be a mistake.

    It stays once it is undone, so that the row is not suggested for them again.
    """

    member = models.OneToOneField(CourseMember, models.CASCADE, related_name="row_match")
    student = models.ForeignKey(Student, models.CASCADE, related_name="+")
    replaced_details = models.JSONField(
        default=dict, help_text="The row's fields that the platform has overwritten, as they were."
    )

    def __str__(self) -> str:
        return f"the match of {self.member} to {self.student}"


class RoleLimit(models.Model):
    """The highest role that a course may give someone whom an organiser has removed or given a lower one.

    It holds for the account and for the platform's person, so that neither a new account nor a new link
    escapes it. The league's lock guards it.
    """

    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    platform = models.ForeignKey(Platform, models.CASCADE, related_name="+")
    subject = models.CharField(
        max_length=MAX_ID_LENGTH, blank=True, help_text="Empty until they have linked."
    )
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    role = models.CharField(max_length=10, choices=Role, blank=True, help_text="Empty for no staff role.")

    def __str__(self) -> str:
        return f"role limit {self.pk} in {self.league}"


class Auditor(models.Model):
    """A player who, as the staff have said, is no student of the course."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="auditors")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="an_auditor_once")]

    def __str__(self) -> str:
        return f"{self.user} beside {self.course}"


class LineItem(models.Model):
    """A column of the platform's gradebook. It outlives ours, so that what was sent can be taken back."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="line_items")
    key = models.CharField(max_length=40, help_text="That of the gradebook's heading.")
    url = models.TextField(blank=True, help_text="Empty until it has been found or made.")
    label = models.CharField(max_length=80, help_text="As the platform was last told, as is the next.")
    maximum = models.FloatField()
    failure = models.JSONField(
        null=True, help_text="A phrase: why the platform refused to make or change it."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "key"], name="one_line_item_for_a_heading")]

    def __str__(self) -> str:
        return self.label

    @property
    def tag(self) -> str:
        """Finds it again in the platform, so that it is never made twice."""
        return f"tablic-arena-{self.course.league_id}-{self.key}"


class SentScore(models.Model):
    """What was last sent for one cell. It is stored before it is sent, since an answer can be lost."""

    line_item = models.ForeignKey(LineItem, models.CASCADE, related_name="sent_scores")
    member = models.ForeignKey(CourseMember, models.CASCADE, related_name="+")
    points = models.FloatField(null=True, help_text="None takes an earlier score back.")
    maximum = models.FloatField(null=True)
    comment = models.CharField(max_length=MAX_COMMENT_LENGTH, blank=True)
    tried_at = models.DateTimeField()
    has_arrived = models.BooleanField(default=False)
    refusals = models.PositiveIntegerField(default=0, help_text="Of this score, in a row.")
    failure = models.JSONField(null=True, help_text="A phrase: why the platform refused it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["line_item", "member"], name="one_score_for_a_cell")]

    def __str__(self) -> str:
        return f"the score of {self.member} in {self.line_item}"


class Exchange(Job):
    """Reads a course's members, and sends it the grades that it lacks."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="exchanges")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["course"],
                condition=models.Q(status__in=("queued", "running")),
                name="one_exchange_at_a_time",
            )
        ]

    def __str__(self) -> str:
        return f"Exchange {self.pk}"
