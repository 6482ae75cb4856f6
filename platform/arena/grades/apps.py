from django.apps import AppConfig


class GradesConfig(AppConfig):
    name = "arena.grades"
    label = "courses"  # databases and backups know its tables and its migrations by this name
