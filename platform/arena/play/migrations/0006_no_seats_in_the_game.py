from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("play", "0005_earlier_seats")]

    operations = [
        migrations.RemoveField("humangame", name)
        for name in ("first_bot", "second_bot", "third_bot", "seat", "user", "visitor_secret")
    ]
