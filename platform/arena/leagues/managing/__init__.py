"""Running a league: the Manage pages, removing members, and archiving, copying and deleting it."""
