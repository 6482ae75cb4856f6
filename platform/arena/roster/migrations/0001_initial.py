import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import arena.leagues.models


class Migration(migrations.Migration):
    """Takes over the class lists' table. The database does not change."""

    dependencies = [
        ("courses", "0010_pins_and_deleted_accounts"),
        ("leagues", "0005_one_log"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Student",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "student_id",
                            models.CharField(
                                blank=True, help_text="As the office writes it.", max_length=100
                            ),
                        ),
                        ("given_name", models.CharField(blank=True, max_length=150)),
                        ("family_name", models.CharField(blank=True, max_length=150)),
                        (
                            "email",
                            models.CharField(
                                blank=True,
                                help_text="As written, since Moodle minds its case.",
                                max_length=254,
                            ),
                        ),
                        ("group", models.CharField(blank=True, max_length=200)),
                        (
                            "login",
                            models.CharField(blank=True, help_text="In Moodle or Canvas.", max_length=254),
                        ),
                        ("canvas_id", models.CharField(blank=True, max_length=100)),
                        (
                            "sort_key",
                            models.TextField(
                                help_text="The family name first, without case, accents or script."
                            ),
                        ),
                        (
                            "search_text",
                            models.TextField(
                                help_text="The name, id and address, as a search compares them."
                            ),
                        ),
                        ("folded_email", models.CharField(blank=True, db_index=True, max_length=254)),
                        (
                            "dropped_at",
                            models.DateTimeField(
                                help_text="They are off the list, until they are put back.", null=True
                            ),
                        ),
                        (
                            "deleted_accounts",
                            models.JSONField(
                                default=list, help_text="The ids of those that they had before `user`."
                            ),
                        ),
                        (
                            "invitation",
                            models.CharField(
                                default=arena.leagues.models.new_invitation, max_length=40, unique=True
                            ),
                        ),
                        (
                            "links_itself",
                            models.BooleanField(
                                default=True, help_text="False once staff have undone its link."
                            ),
                        ),
                        (
                            "mail_at",
                            models.DateTimeField(
                                db_index=True, help_text="The next try at mailing its link.", null=True
                            ),
                        ),
                        (
                            "mail_terms",
                            models.JSONField(
                                default=dict, help_text="The site's `origin`, and the mail's `language`."
                            ),
                        ),
                        (
                            "mail_failure",
                            models.TextField(blank=True, help_text="Why the last try did not reach them."),
                        ),
                        (
                            "league",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="roster",
                                to="leagues.league",
                            ),
                        ),
                        (
                            "user",
                            models.ForeignKey(
                                help_text="Holds their grades, also once deleted.",
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "db_table": "courses_student",
                        "ordering": ["sort_key", "id"],
                        "indexes": [
                            models.Index(fields=["league", "sort_key"], name="courses_stu_league__73382c_idx")
                        ],
                        "constraints": [
                            models.UniqueConstraint(fields=("league", "user"), name="one_row_for_a_member")
                        ],
                    },
                ),
            ]
        )
    ]
