from typing import Any

from arena.accounts.services import new_setup_path
from arena.operations.command import ArenaCommand
from arena.operations.setup import set_up_site


class Command(ArenaCommand):
    help = "Migrates, and adds the default leagues and the house bots. `arena up` does this by itself."

    def handle(self, *args: Any, **options: Any) -> None:
        set_up_site()
        self.say("The site is set up.")
        if path := new_setup_path(keep_earlier=True):  # Docker Compose runs this again at every `up`
            self.say(f"Make the first organiser's account at this one-time path of the site: {path}")
