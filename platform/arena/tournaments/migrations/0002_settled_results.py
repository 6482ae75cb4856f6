import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0004_disqualified_by"),
        ("tournaments", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="name_at_start",
            field=models.CharField(blank=True, help_text="The bot's.", max_length=80),
        ),
        migrations.AddField(
            model_name="entry",
            name="owner_at_start",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="bot",
            field=models.ForeignKey(
                help_text="Whom it is about.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="bots.bot",
            ),
        ),
        migrations.AddField(
            model_name="notice",
            name="lasting",
            field=models.BooleanField(default=False, help_text="It stays unread when the tournament ends."),
        ),
        migrations.AddField(
            model_name="tournament",
            name="edition",
            field=models.PositiveSmallIntegerField(default=2, help_text="Of the ranking rules."),
        ),
        migrations.AddField(
            model_name="tournament",
            name="needs_publishing",
            field=models.BooleanField(
                db_index=True,
                default=False,
                help_text="Its matches or ranks have yet to follow a reveal or a result.",
            ),
        ),
    ]
