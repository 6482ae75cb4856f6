from django.urls import URLPattern, path

from arena.editor.views import versions, writing


def _editor(prefix: str, name: str) -> list[URLPattern]:
    return [
        path(prefix, writing.editor, name=name),
        path(f"{prefix}save/", writing.save),
        path(f"{prefix}run/", writing.run),
        path(f"{prefix}submit/", writing.submit),
    ]


urlpatterns = [
    path("editor/", writing.open_editor, name="editor"),
    path("editor/runs/<id:run_id>/", writing.run_progress, name="run"),
    *_editor("leagues/<slug:slug>/editor/<slug:language>/", "new-editor"),
    *_editor("bots/<id:bot_id>/editor/", "bot-editor"),
    path("bots/<id:bot_id>/changes/", versions.changes, name="changes"),
    path("bots/<id:bot_id>/versions/<id:number>/note/", versions.note, name="version-note"),
]
