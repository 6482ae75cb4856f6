from django.apps import AppConfig


class TranslationConfig(AppConfig):
    name = "arena.translation"
    label = "languages"  # databases and backups know its table and its migration by this name
