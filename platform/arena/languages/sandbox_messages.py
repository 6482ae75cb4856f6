"""The sandbox's messages that the site shows, as patterns for `translated`."""

from arena.languages.finished import recognised, translated
from bots_sandbox import LANGUAGES

PATTERNS = (
    # Uploads
    recognised("The file"),
    recognised("Linux executable"),
    recognised(
        "Send source code in Python, JavaScript, Java, C or C++, or a static Linux executable: one "
        "file, or a zip or tar of the bot's folder."
    ),
    recognised("%(message_file)s is a RAR archive. %(message)s"),
    recognised("%(message_file)s is a 7z archive. %(message)s"),
    recognised("%(message_file)s is a Zstandard archive. %(message)s"),
    recognised("%(message_file)s is an archive inside an archive. %(message)s"),
    recognised("%(message_file)s is a Windows program. %(message)s"),
    recognised("%(message_file)s is a Windows shortcut. %(message)s"),
    recognised("%(message_file)s is a macOS program. %(message)s"),
    recognised("%(message_file)s is compiled Java. %(message)s"),
    recognised("%(message_file)s is compiled Python. %(message)s"),
    recognised("%(message_file)s is a shell script. %(message)s"),
    recognised("%(message_file)s is a PDF document. %(message)s"),
    recognised("%(message_file)s is a rich text (RTF) document. %(message)s"),
    recognised("%(message_file)s is an office document. %(message)s"),
    recognised("%(message_file)s is a picture. %(message)s"),
    recognised("%(message_file)s is a web page. %(message)s"),
    recognised("%(message_file)s is empty. %(message)s"),
    recognised("It is empty. %(message)s"),
    recognised("There is no program in it. %(message)s"),
    recognised("%(message_file)s is a Jupyter notebook. Export it as a Python script (.py), and send that."),
    recognised("%(message_file)s is TypeScript. Compile it to JavaScript, and send that."),
    recognised(
        "%(message_file)s is %(language)s source. Build a static Linux executable from it, and send that."
    ),
    recognised("%(message_file)s is %(language)s, which can't be run here. %(message)s"),
    recognised("%(message_file)s is not a text file. Save the source as UTF-8 text."),
    recognised("The archive is damaged or incomplete (%(cause)s). Pack it and send it again."),
    recognised("The file is compressed, but is no tar archive. Send the file itself, or a zip."),
    recognised("The zip is protected by a password. Pack it without one."),
    recognised("The zip uses an unusual compression method. Pack it with the usual one, Deflate."),
    recognised(
        "It isn't clear which file starts the bot: %(files)s. Name only that one %(usual)s, or add a "
        'file bot.toml with a line such as entry = "%(entry)s".'
    ),
    recognised("The file is larger than %(most)s MiB, the limit for an upload."),
    recognised("The files hold more than %(most)s MiB, the limit once unpacked."),
    recognised("There are more than %(most)s files. Pack only what the bot needs."),
    recognised("%(path)s is both a file and a folder. Pack the bot again."),
    recognised("The path %(path)s leads out of the archive. Pack the bot's own folder."),
    recognised("%(path)s is a link or a special file. Pack plain files only."),
    recognised("The name %(path)s holds a character that can't be in a file name. Rename the file."),
    recognised("%(path)s lies more than %(most)s folders deep."),
    recognised("The name %(path)s is too long. Rename the file."),
    recognised("Can't read %(path)s: %(cause)s."),
    # bot.toml
    recognised('It should look like this: language = "python", and on the next line entry = "bot.py".'),
    recognised("bot.toml is larger than %(most)s KiB. %(message)s"),
    recognised("bot.toml can't be read: %(cause)s. %(message)s"),
    recognised("bot.toml has an unknown setting, %(key)s. %(message)s"),
    recognised("In bot.toml, %(key)s must be text in quotes. %(message)s"),
    recognised("bot.toml names the language %(given)s. Choose from %(languages)s."),
    recognised("bot.toml names the entry %(path)s, but there is no such file."),
    recognised("bot.toml says that the bot is %(language)s, but %(path)s is not."),
    recognised("bot.toml says that the bot is %(language)s, but no file is."),
    recognised('The language of %(path)s is unknown. Name it in bot.toml: language = "python".'),
    # Building
    recognised("The executable needs shared libraries. Link it statically (with GCC: -static)."),
    recognised("The executable is not a 64-bit Linux program."),
    recognised("The executable is a library or an object file, not a whole program."),
    recognised("The executable is for a processor other than x86-64 and 64-bit Arm."),
    recognised("The executable is damaged or incomplete."),
    recognised("There are more than %(most)s files to compile."),
    recognised("The %(language)s source did not compile."),
    recognised("The compiler %(message)s."),
    recognised("The compiler made no program."),
    recognised("took too long"),
    # What a program did
    recognised("gave no answer within %(seconds)s s"),
    recognised("waited too long without computing or answering"),
    recognised("used up its computing time"),
    recognised("needed more than %(most)s MiB of memory"),
    recognised("was ended by signal %(signal)s"),
    recognised("exited with status %(status)s"),
    recognised("printed an answer line of over %(most)s KiB"),
    recognised("printed over %(most)s MiB"),
    recognised("started more than %(most)s threads"),
    recognised("filled its scratch folder (%(size)s MiB, %(files)s files)"),
    # The machine
    recognised("the sandbox needs Linux"),
)


def language_title(name: str) -> str:
    return translated(LANGUAGES[name].title)
