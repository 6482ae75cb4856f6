import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    """Takes over the tables of fingerprints, base files and reports. The database does not change."""

    dependencies = [
        ("bots", "0012_fingerprints_of_tokens"),
        ("courses", "0010_pins_and_deleted_accounts"),
        ("leagues", "0005_one_log"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Fingerprint",
                    fields=[
                        (
                            "program",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                primary_key=True,
                                serialize=False,
                                to="bots.storedprogram",
                            ),
                        ),
                        ("hashes", models.BinaryField(help_text="Unsigned 32-bit numbers, little-endian.")),
                        (
                            "library_hashes",
                            models.BinaryField(
                                default=b"", help_text="The same, of the libraries packed with it."
                            ),
                        ),
                        (
                            "is_partial",
                            models.BooleanField(
                                default=False, help_text="It has more code than is compared."
                            ),
                        ),
                    ],
                    options={
                        "db_table": "bots_fingerprint",
                    },
                ),
                migrations.CreateModel(
                    name="BaseFile",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("name", models.CharField(max_length=100)),
                        ("hashes", models.BinaryField(help_text="As in a fingerprint.")),
                        (
                            "earlier_hashes",
                            models.BinaryField(default=b"", help_text="Of one from an earlier release."),
                        ),
                        (
                            "league",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="base_files",
                                to="leagues.league",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "bots_basefile",
                        "ordering": ["id"],
                    },
                ),
                migrations.CreateModel(
                    name="SimilarityReport",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "status",
                            models.CharField(
                                choices=[
                                    ("queued", "Queued"),
                                    ("running", "Running"),
                                    ("finished", "Finished"),
                                    ("failed", "Failed"),
                                ],
                                db_index=True,
                                default="queued",
                                max_length=10,
                            ),
                        ),
                        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                        (
                            "not_before",
                            models.DateTimeField(
                                default=django.utils.timezone.now, help_text="No worker claims it earlier."
                            ),
                        ),
                        (
                            "ended_at",
                            models.DateTimeField(
                                db_index=True, help_text="When it finished, or failed for good.", null=True
                            ),
                        ),
                        (
                            "failures",
                            models.PositiveSmallIntegerField(
                                default=0, help_text="Attempts that the machine spoiled."
                            ),
                        ),
                        (
                            "last_failure",
                            models.TextField(blank=True, help_text="For organisers; never a bot's fault."),
                        ),
                        (
                            "lease",
                            models.UUIDField(help_text="Only its holder can store the result.", null=True),
                        ),
                        (
                            "lease_until",
                            models.DateTimeField(help_text="The holder renews it while it works.", null=True),
                        ),
                        (
                            "host",
                            models.CharField(
                                blank=True, help_text="The machine that claimed it last.", max_length=300
                            ),
                        ),
                        (
                            "compared",
                            models.PositiveIntegerField(default=0, help_text="The number of versions."),
                        ),
                        (
                            "groups",
                            models.JSONField(
                                default=list,
                                help_text="For each group, rows of a version, its closest match and their overlap.",
                            ),
                        ),
                        (
                            "starters",
                            models.JSONField(
                                default=list, help_text="Those with next to no code of their own."
                            ),
                        ),
                        (
                            "damaged",
                            models.JSONField(
                                default=list, help_text="Those whose stored source can't be read."
                            ),
                        ),
                        (
                            "league",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="comparisons",
                                to="leagues.league",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "courses_comparison",
                        "ordering": ["-id"],
                    },
                ),
            ]
        )
    ]
