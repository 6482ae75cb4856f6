"""What the sandbox tells a program's author. Codes are stored, so none is ever renamed or reused."""

TEXTS = {
    # What was sent instead of a program
    "the_file": "The file",
    "what_to_send": (
        "Send source code in Python, JavaScript, TypeScript, Java, C#, C, C++, Rust or Go, or a static "
        "Linux executable: one file, or a zip or tar of the bot's folder."
    ),
    "is_rar": "%(file)s is a RAR archive. %(advice)s",
    "is_seven_zip": "%(file)s is a 7z archive. %(advice)s",
    "is_zstandard": "%(file)s is a Zstandard archive. %(advice)s",
    "is_nested_archive": "%(file)s is an archive inside an archive. %(advice)s",
    "is_windows_program": "%(file)s is a Windows program. %(advice)s",
    "is_windows_shortcut": "%(file)s is a Windows shortcut. %(advice)s",
    "is_macos_program": "%(file)s is a macOS program. %(advice)s",
    "is_compiled_java": "%(file)s is compiled Java. %(advice)s",
    "is_compiled_python": "%(file)s is compiled Python. %(advice)s",
    "is_shell_script": "%(file)s is a shell script. %(advice)s",
    "is_pdf": "%(file)s is a PDF document. %(advice)s",
    "is_rich_text": "%(file)s is a rich text (RTF) document. %(advice)s",
    "is_office_document": "%(file)s is an office document. %(advice)s",
    "is_picture": "%(file)s is a picture. %(advice)s",
    "is_web_page": "%(file)s is a web page. %(advice)s",
    "is_empty": "%(file)s is empty. %(advice)s",
    "is_notebook": "%(file)s is a Jupyter notebook. Give its name the ending .ipynb.",
    "notebook_unreadable": "%(file)s can't be read as a notebook. Save it again in Jupyter or Colab.",
    "notebook_without_code": "%(file)s has no code cell that is meant for the site.",
    "notebook_other_language": "%(file)s is a notebook in %(language)s. Only Python notebooks can be bots.",
    "notebook_too_large": "%(file)s holds too much to be read. Clear its outputs, and save it again.",
    "notebook_code_too_large": "%(file)s holds over %(most)s MiB of code. Put its data in a file beside it.",
    "is_typescript": "%(file)s is TypeScript. Compile it to JavaScript, and send that.",
    "is_other_source": (
        "%(file)s is %(language)s source. Build a static Linux executable from it, and send that."
    ),
    "is_other_script": "%(file)s is %(language)s, which can't be run here. %(advice)s",
    "is_not_text": "%(file)s is not a text file. Save the source as UTF-8 text.",
    # Archives
    "archive_empty": "It is empty. %(advice)s",
    "archive_without_program": "There is no program in it. %(advice)s",
    "archive_damaged": "The archive is damaged or incomplete (%(cause)s). Pack it and send it again.",
    "archive_not_tar": "The file is compressed, but is no tar archive. Send the file itself, or a zip.",
    "zip_password": "The zip is protected by a password. Pack it without one.",
    "zip_method": "The zip uses an unusual compression method. Pack it with the usual one, Deflate.",
    "packed_too_large": "The file is larger than %(most)s MiB, the limit for an upload.",
    "unpacked_too_large": "The files hold more than %(most)s MiB, the limit once unpacked.",
    "too_many_files": "There are more than %(most)s files. Pack only what the bot needs.",
    "path_file_and_folder": "%(path)s is both a file and a folder. Pack the bot again.",
    "path_outside": "The path %(path)s leads out of the archive. Pack the bot's own folder.",
    "path_special": "%(path)s is a link or a special file. Pack plain files only.",
    "path_character": "The name %(path)s holds a character that can't be in a file name. Rename the file.",
    "path_too_deep": "%(path)s lies more than %(most)s folders deep.",
    "path_too_long": "The name %(path)s is too long. Rename the file.",
    "path_unreadable": "Can't read %(path)s: %(cause)s.",
    # Which file starts the bot
    "entry_unclear": (
        "It isn't clear which file starts the bot: %(files)s. Name only that one %(usual)s, "
        'or add a file bot.toml with a line such as entry = "%(entry)s".'
    ),
    "entry_missing": "There is no file %(path)s in the upload, so it can't start the bot.",
    "entry_language_unknown": (
        'The language of %(path)s is unknown. Name it in bot.toml: language = "python".'
    ),
    "manifest_example": (
        'It should look like this: language = "python", and on the next line entry = "bot.py".'
    ),
    "manifest_too_large": "bot.toml is larger than %(most)s KiB. %(example)s",
    "manifest_unreadable": "bot.toml can't be read: %(cause)s. %(example)s",
    "manifest_unknown_setting": "bot.toml has an unknown setting, %(key)s. %(example)s",
    "manifest_not_a_number": (
        "In bot.toml, %(name)s is not a number. Under a line [parameters], write only lines such as "
        "risk = 0.5. The lines for language and entry go above it."
    ),
    "manifest_not_text": "In bot.toml, %(key)s must be text in quotes. %(example)s",
    "manifest_unknown_language": "bot.toml names the language %(given)s. Choose from %(languages)s.",
    "manifest_no_such_entry": "bot.toml names the entry %(path)s, but there is no such file.",
    "manifest_other_language": "bot.toml says that the bot is %(language)s, but %(path)s is not.",
    "manifest_language_absent": "bot.toml says that the bot is %(language)s, but no file is.",
    # Building
    "linux_executable": "Linux executable",
    "language_missing": "This site can't run %(language)s: %(problem)s",
    "executable_not_static": "The executable needs shared libraries. Link it statically (with GCC: -static).",
    "executable_not_linux": "The executable is not a 64-bit Linux program.",
    "executable_not_whole": "The executable is a library or an object file, not a whole program.",
    "executable_unknown_processor": "The executable is for a processor other than x86-64 and 64-bit Arm.",
    "executable_damaged": "The executable is damaged or incomplete.",
    "executable_other_machine": (
        "The executable is for Linux on %(wanted)s, but this is %(system)s on %(machine)s."
    ),
    "too_many_sources": "There are more than %(most)s files to compile.",
    "did_not_compile": "The %(language)s source did not compile.",
    "compiler_stopped": "The compiler %(reason)s.",
    "compiler_made_nothing": "The compiler made no program.",
    "built_too_large": "The compiled program is larger than %(most)s MiB.",
    # What a program did
    "took_too_long": "took too long",
    "no_answer": "gave no answer within %(seconds)s s",
    "idled": "waited too long without computing or answering",
    "out_of_time": "used up its computing time",
    "out_of_memory": "needed more than %(most)s MiB of memory",
    "signalled": "was ended by signal %(signal)s",
    "exited": "exited with status %(status)s",
    "line_too_long": "printed an answer line of over %(most)s KiB",
    "too_much_output": "printed over %(most)s MiB",
    "too_many_threads": "started more than %(most)s threads",
    "scratch_full": "filled its scratch folder (%(size)s MiB, %(files)s files)",
    # The machine
    "needs_linux": "the sandbox needs Linux",
}


class Message(str):
    """English text that also has a code and parameters, from which it can be written in another language."""

    code: str
    parameters: dict[str, object]
    """Each is text, a number or another message."""


def message(code: str, /, **parameters: object) -> Message:
    """Fills in the text that `TEXTS` has for this code."""
    made = Message(TEXTS[code] % parameters)
    made.code, made.parameters = code, parameters
    return made


class CodedError(Exception):
    """An error whose first argument may be a `Message`."""

    @property
    def text(self) -> str:
        """Unlike `str(error)`, it keeps the code, so it can be a parameter of another message."""
        return self.args[0] if self.args and isinstance(self.args[0], str) else str(self)

    @property
    def code(self) -> str | None:
        return getattr(self.text, "code", None)

    @property
    def parameters(self) -> dict[str, object]:
        return getattr(self.text, "parameters", {})
