from arena.celery import app
from arena.leagues.mail import send_notices

app.task(send_notices, name="arena.send_mail")
