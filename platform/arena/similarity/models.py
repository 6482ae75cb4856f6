from django.db import models

from arena.bots.models import StoredProgram
from arena.jobs.models import Job
from arena.leagues.models import League


class Fingerprint(models.Model):
    """The hashes by which a program is compared.

    A separate table keeps the program's own row quick to load.
    """

    program = models.OneToOneField(StoredProgram, models.CASCADE, primary_key=True)
    hashes = models.BinaryField(help_text="Unsigned 32-bit numbers, little-endian.")
    library_hashes = models.BinaryField(default=b"", help_text="The same, of the libraries packed with it.")
    is_partial = models.BooleanField(default=False, help_text="It has more code than is compared.")

    class Meta:
        db_table = "bots_fingerprint"

    def __str__(self) -> str:
        return f"the fingerprint of {self.program_id}"


class BaseFile(models.Model):
    """Code that a league's staff handed out. Only its hashes are kept, to leave it out of comparisons."""

    league = models.ForeignKey(League, models.CASCADE, related_name="base_files")
    name = models.CharField(max_length=100)
    hashes = models.BinaryField(help_text="As in a fingerprint.")
    earlier_hashes = models.BinaryField(default=b"", help_text="Of one from an earlier release.")

    class Meta:
        db_table = "bots_basefile"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class SimilarityReport(Job):
    """A league's sources compared by a worker. The lists hold versions' ids."""

    league = models.ForeignKey(League, models.CASCADE, related_name="comparisons")
    compared = models.PositiveIntegerField(default=0, help_text="The number of versions.")
    groups = models.JSONField(
        default=list, help_text="For each group, rows of a version, its closest match and their overlap."
    )
    starters = models.JSONField(default=list, help_text="Those with next to no code of their own.")
    damaged = models.JSONField(default=list, help_text="Those whose stored source can't be read.")

    class Meta:
        db_table = "courses_comparison"
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"SimilarityReport {self.pk}"
