from arena.celery import app
from arena.leagues.mail import send_notices

app.task(name="arena.send_mail")(send_notices)
