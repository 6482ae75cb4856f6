from django.db import models
from django.urls import reverse

from arena.accounts.models import DELETED_PREFIX, User
from arena.leagues.models import League, new_invitation


class StudentQuerySet(models.QuerySet["Student"]):
    def enrolled(self) -> "StudentQuerySet":
        return self.filter(dropped_at=None)

    def without_account(self) -> "StudentQuerySet":
        is_deleted = models.Q(user__is_active=False, user__username__startswith=DELETED_PREFIX)
        return self.filter(models.Q(user=None) | is_deleted)


class Student(models.Model):
    """One student on a class list, kept as long as the league.

    Only the staff and that student may see the row.
    """

    league = models.ForeignKey(League, models.CASCADE, related_name="roster")
    student_id = models.CharField(max_length=100, blank=True, help_text="As the office writes it.")
    given_name = models.CharField(max_length=150, blank=True)
    family_name = models.CharField(max_length=150, blank=True)
    email = models.CharField(max_length=254, blank=True, help_text="As written, since Moodle minds its case.")
    group = models.CharField(max_length=200, blank=True)
    login = models.CharField(max_length=254, blank=True, help_text="In Moodle or Canvas.")
    canvas_id = models.CharField(max_length=100, blank=True)
    sort_key = models.TextField(help_text="The family name first, without case, accents or script.")
    search_text = models.TextField(help_text="The name, id and address, as a search compares them.")
    folded_email = models.CharField(max_length=254, blank=True, db_index=True)

    is_claimed = models.BooleanField(
        default=False,
        help_text="A learning platform gave the row or its id, and no import has confirmed that since.",
    )
    has_claimed_email = models.BooleanField(default=False, help_text="The same, of its address.")
    dropped_at = models.DateTimeField(null=True, help_text="They are off the list, until they are put back.")
    user = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", help_text="Holds their grades, also once deleted."
    )
    deleted_accounts = models.JSONField(
        default=list, help_text="The ids of those that they had before `user`."
    )
    invitation = models.CharField(max_length=40, unique=True, default=new_invitation)
    links_itself = models.BooleanField(default=True, help_text="False once staff have undone its link.")
    mail_at = models.DateTimeField(null=True, db_index=True, help_text="The next try at mailing its link.")
    mail_terms = models.JSONField(default=dict, help_text="The site's `origin`, and the mail's `language`.")
    mail_failure = models.TextField(blank=True, help_text="Why the last try did not reach them.")

    objects = StudentQuerySet.as_manager()

    class Meta:
        db_table = "courses_student"
        ordering = ["sort_key", "id"]
        indexes = [models.Index(fields=["league", "sort_key"])]
        constraints = [models.UniqueConstraint(fields=["league", "user"], name="one_row_for_a_member")]

    def __str__(self) -> str:
        return f"student {self.pk} of {self.league_id}"

    @property
    def name(self) -> str:
        return f"{self.given_name} {self.family_name}".strip()

    @property
    def label(self) -> str:
        return self.name or self.student_id or self.email or f"#{self.pk}"

    @property
    def has_account(self) -> bool:
        user = self.user
        return user is not None and (user.is_active or not user.username.startswith(DELETED_PREFIX))

    @property
    def member(self) -> str | None:
        return self.user.username if self.user and self.has_account else None

    @property
    def invitation_path(self) -> str:
        return reverse("enrol", args=[self.invitation])
