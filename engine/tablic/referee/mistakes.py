"""The table of known mistakes: the sign by which each is known, and the code of the advice for it.

The sentences are in `tablic.messages`. A sign reads only the bot's own files and output, so the worst that a
bot can do by forging one is to get the wrong advice.
"""

import posixpath
import re
from collections.abc import Callable
from functools import cached_property

from bots_sandbox import LANGUAGES, Limits, Program
from bots_sandbox.cells import is_from_notebook
from bots_sandbox.limits import MIB
from bots_sandbox.output import readable
from bots_sandbox.uploads.entry import own_code
from bots_sandbox.uploads.signs import calls_kit, reads_input
from tablic.messages import message

_MAX_SCANNED_BYTES = 200_000
_LOG_END = 4000


class Failure:
    """What is known of one failure. `stage` is "build" or a request's type, and `code` is the violation's."""

    def __init__(self, program: Program, stage: str, code: str | None, log: str, sandboxed: bool) -> None:
        self.program, self.stage, self.code, self.sandboxed = program, stage, code, sandboxed
        self.language = LANGUAGES[program.language]
        # A compiler's first error is the cause, and a program's last words are.
        self.log = log[:_LOG_END] if stage == "build" else log[-_LOG_END:]

    @cached_property
    def source(self) -> bytes:
        paths = [path for path, language in own_code(self.program.files).items() if language is self.language]
        paths.sort(key=lambda path: path != self.program.entry)
        return b"\n".join(self.program.files[path][:_MAX_SCANNED_BYTES] for path in paths)[
            :_MAX_SCANNED_BYTES
        ]

    @property
    def waited(self) -> bool:
        """Whether it gave no answer in time. Only Linux can tell waiting from computing."""
        return self.code in ("no_answer", "idled", "out_of_time")

    def said(self, pattern: str) -> str | None:
        """Searches the log. Gives the group that matched, or else the whole match."""
        found = re.search(pattern, self.log)
        return found and found[found.lastindex or 0][:200]

    def holds(self, pattern: bytes) -> bool:
        return re.search(pattern, self.source) is not None

    def uploaded_as(self, wanted: str) -> str | None:
        """Finds the file that was probably meant, under another case, folder, slash or suffix."""
        name = re.split(r"[\\/]", wanted)[-1].lower()
        for path in sorted(self.program.files, key=len):
            own_name = posixpath.basename(path).lower()
            if name in (own_name, own_name.rpartition(".")[0]) and "node_modules/" not in path:
                return path
        return None


Sign = Callable[[Failure], dict[str, object] | None]
"""Gives the parameters of the advice if the failure shows the mistake, and None if it doesn't."""

_MISSING_FILE = (
    r"No such file or directory: '(.+?)'|FileNotFoundError: (.+) not found|ENOENT: [^']{0,60}'(.+?)'"
    r"|FileNotFoundException: (.+?) \(No such|NoSuchFileException: (.+)"
    r"|open (.+?): no such file|Could not find (?:file|a part of the path) '(.+?)'"
)
_MISSING_MODULE = (
    r"No module named '(?:[\w.]*\.)?(\w+)'|Cannot find (?:module|package) '(.+?)'"
    r"|fatal error: (.+?): No such file|error: package ([\w.]+) does not exist"
    r"|no matching package named `(.+?)`|searched package name: `(.+?)`|failed to get `(.+?)` as a dependency"
    r"|a version for the requirement `([\w-]+)|unlinked crate `(.+?)`|undeclared crate or module `(.+?)`"
    r"|module provid\w+ package ([^\s;:]+)|go: ([^\s:]+): missing go\.sum"
    r"|([^\s:]+): is explicitly required in go\.mod"
)
_DENIED = (
    r"[Rr]ead-only file system|[Pp]ermission denied|[Oo]peration not permitted|EROFS|EACCES|EPERM"
    r"|AccessDenied|UnauthorizedAccess"
)
_WRITING_IN_C = rb"""(?:fopen\(\s*"[^"\n]*",\s*"[wa]|freopen\(\s*"[^"\n]*",\s*"[wa])"""
_OPENING_IN_C = re.compile(rb"""(?:fopen|ifstream[ \w]{0,40})[({]\s*"([^"\n]{1,200})["]""")
_OPENING_IN_RUST = re.compile(rb'(?:File::open|fs::read|read_to_string)\(\s*"([^"\n]{1,200})"')
_READING_ALL = (
    rb"stdin(?:\.buffer)?\.(?:read|readlines)\(\)|list\(sys\.stdin|json\.load\(sys\.stdin"
    rb"""|readFileSync\((?:0|["']/dev/stdin|process\.stdin)|stdin\.on\(["']end|System\.in\.readAllBytes"""
    rb"|stdin\(\)\.read_to_(?:string|end)|read_to_string\([\w:]{0,20}stdin|ReadAll\(os\.Stdin|In\.ReadToEnd"
)
_NOTEBOOK_COMMAND = (
    r"(?m)^ +((?:\w+ ?= ?)?(?:!|%%?)[a-z].*|pip3? install .*)\n(?: +\^+\n)?(?:Syntax|Indentation)Error"
    r"|name '(get_ipython)' is not defined|^ +((?:from|import) (?:google\.colab|IPython)\b.*)\nModuleNotFound"
)


_EXTENSIONS = {("c", "cpp"), ("javascript", "typescript")}  # the second takes the first one's source too


def _when(test: Callable[[Failure], object]) -> Sign:
    return lambda failure: {} if test(failure) else None


def _in_sandbox(pattern: str) -> Sign:
    return _when(lambda failure: failure.sandboxed and failure.stage != "build" and failure.said(pattern))


def _other_language(failure: Failure) -> dict[str, object] | None:
    def looks_like(look: re.Pattern[bytes] | None) -> bool:
        return look is not None and look.search(failure.source) is not None

    if failure.stage != "build" and not failure.said("SyntaxError|IndentationError|ReferenceError"):
        return None
    seeming = [language for language in LANGUAGES.values() if looks_like(language.look)]
    if not seeming:
        return None
    seems = seeming[-1]  # C++ may include C's headers, and comes after it
    is_accepted = (seems.name, failure.language.name) in _EXTENSIONS
    is_extension = (failure.language.name, seems.name) in _EXTENSIONS
    if is_accepted or (failure.language in seeming and not is_extension):
        return None
    return {"seems": seems.title, "language": failure.language.title, "suffix": seems.suffixes[0]}


def _notebook_command(failure: Failure) -> dict[str, object] | None:
    command = failure.language.name == "python" and failure.said(_NOTEBOOK_COMMAND)
    return {"command": command} if command else None


def _notebook_only(failure: Failure) -> dict[str, object] | None:
    if not is_from_notebook(failure.program.files[failure.program.entry]):
        return None
    name = failure.said(
        r"name '(lab)' from 'tablic'|name '(display)' is not defined|No module named '([\w.]+)'"
    )
    return {"name": name} if name else None


def _newer_syntax(failure: Failure) -> dict[str, object] | None:
    pattern = failure.language.newer_syntax
    if pattern and failure.said(pattern):
        return {"language": f"{failure.language.title} {failure.language.version()}".strip()}
    return None


def _missing_file(failure: Failure) -> str | None:
    # C says nothing, and goes on with a null pointer. Rust does not say which file.
    in_c = failure.code == "signalled" and failure.language.name in ("c", "cpp")
    if in_c or failure.said("kind: NotFound"):
        opening = _OPENING_IN_C if in_c else _OPENING_IN_RUST
        opened = map(readable, opening.findall(failure.source))
        return next((path for path in opened if posixpath.normpath(path) not in failure.program.files), None)
    return (failure.said(_MISSING_FILE) or "").replace("\\\\", "\\") or None  # Python doubles a backslash


def _misnamed(failure: Failure) -> dict[str, object] | None:
    wanted = _missing_file(failure) or failure.said(_MISSING_MODULE)
    found = wanted and failure.uploaded_as(wanted)
    return {"wanted": wanted, "path": found} if found and found != wanted else None


def _writing(failure: Failure) -> dict[str, object] | None:
    in_c = failure.code == "signalled" and failure.holds(_WRITING_IN_C)
    elsewhere = (_missing_file(failure) or "").startswith(("/tmp", "/var/tmp"))
    if failure.sandboxed and failure.stage != "build" and (in_c or elsewhere or failure.said(_DENIED)):
        return {"size": Limits.scratch // MIB, "files": Limits.scratch_files}
    return None


def _not_uploaded(failure: Failure) -> dict[str, object] | None:
    wanted = _missing_file(failure)
    return {"wanted": wanted} if wanted else None


def _missing_library(*languages: str) -> Sign:
    def sign(failure: Failure) -> dict[str, object] | None:
        name = failure.language.name in languages and failure.said(_MISSING_MODULE)
        return {"name": name} if name else None

    return sign


def _missing_assembly(failure: Failure) -> dict[str, object] | None:
    name = failure.said(r"error CS0246: The type or namespace name '(\w+)'")
    is_imported = name and failure.holds(rb"(?m)^(?:global )?using %s[.;]" % name.encode())
    return {"name": name} if is_imported else None


def _denied(said: str, in_rust: bytes) -> Sign:
    """Rust's errors don't say what was tried, so there the source does."""

    def test(failure: Failure) -> object:
        is_rusts = failure.said("kind: (?:PermissionDenied|NotFound)|failed to lookup") and failure.holds(
            in_rust
        )
        return failure.sandboxed and failure.stage != "build" and (failure.said(said) or is_rusts)

    return _when(test)


def _input_before_kit(failure: Failure) -> bool:
    return calls_kit(failure.source) and failure.holds(rb"(?m)^[^#\n]{0,200}(?<![\w.])input\(")


def _never_reads(failure: Failure) -> bool:
    ended_quietly = (
        failure.stage == "start" and failure.code == "exited" and not failure.said("Error|Exception|panic")
    )
    return ended_quietly and not reads_input(failure.language, failure.source)


def _defines_and_ends(failure: Failure) -> bool:
    if failure.language.name != "python" or failure.stage != "start" or failure.code != "exited":
        return False
    return _never_reads(failure) and failure.holds(rb"(?m)^def \w+\(|tablic")


# The first that fits is the one that is told.
MISTAKES: dict[str, Sign] = {
    "mistake_notebook_command": _notebook_command,
    "mistake_other_language": _other_language,
    "mistake_module_kind": _when(
        lambda failure: failure.said("not defined in ES module scope|import statement outside a module")
    ),
    "mistake_newer_syntax": _newer_syntax,
    "mistake_processes": _denied(
        r"multiprocessing/|subprocess\.py|futures/process\.py|os\.fork\(|child_process"
        r"|spawn\w* .{0,200}E[A-Z]+|Cannot run program|fork/exec |exec: \"|trying to start process",
        rb"\bCommand::new\(",
    ),
    "mistake_network": _denied(
        r"socket\.py|urllib/request|java\.net\.\w+Exception|getaddrinfo|connect EPERM"
        r"|dial (?:tcp|udp)|SocketException",
        rb"\b(?:TcpStream|TcpListener|UdpSocket)::",
    ),
    "mistake_database": _in_sandbox("unable to open database file|readonly database|disk I/O error"),
    "mistake_dev_stdin": _in_sandbox("(?:No such file|ENOENT|NotFound|NoSuchFile).{0,60}/dev/std"),
    "mistake_misnamed_file": _misnamed,
    "mistake_writing": _writing,
    "mistake_file_not_uploaded": _not_uploaded,
    "mistake_notebook_only": _notebook_only,
    "mistake_python_library": _missing_library("python"),
    "mistake_node_library": _missing_library("javascript", "typescript"),
    "mistake_java_library": _missing_library("java"),
    "mistake_c_library": _missing_library("c", "cpp"),
    "mistake_rust_library": _missing_library("rust"),
    "mistake_go_library": _missing_library("go"),
    "mistake_csharp_library": _missing_assembly,
    "mistake_cgo": _when(lambda failure: failure.stage == "build" and failure.holds(rb'(?m)^import "C"$')),
    "mistake_types": _when(
        lambda failure: failure.stage == "build" and failure.said(r"\(TS(?:2|7|18)\d{3}\)")
    ),
    "mistake_input_with_kit": _when(lambda failure: failure.waited and _input_before_kit(failure)),
    "mistake_prompt": _when(
        lambda failure: (
            failure.waited and failure.holds(rb"""\binput\(\s*f?["'][^"']|\.question\(["'`][^"'`]""")
        )
    ),
    "mistake_reading_all": _when(
        lambda failure: failure.waited and failure.stage == "start" and failure.holds(_READING_ALL)
    ),
    "mistake_no_run": _when(_defines_and_ends),
    "mistake_no_loop": _when(_never_reads),
}


def advice_for(failure: Failure) -> str:
    """Says how to mend a known mistake. It is empty if the failure shows none."""
    for code, sign in MISTAKES.items():
        if (parameters := sign(failure)) is not None:
            return message(code, **parameters)
    return ""
