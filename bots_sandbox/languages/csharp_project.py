"""Turns a C# project into options for the compiler. MSBuild is never run."""

import fnmatch
import json
import os
import re

from bots_sandbox.languages.base import folders_above, with_suffix
from bots_sandbox.program import Program

_MODIFIER = rb"(?:public|internal|private|file|static|sealed|abstract|partial|readonly|ref|unsafe)\s+"
_PREAMBLE = (
    rb"\s+|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|#[^\n]*|\[[^\n]*\]"
    rb"|(?:global\s+)?using\s+(?:static\s+)?[\w.:]+\s*(?:=[^;]{0,500})?;"
)
STATEMENTS = re.compile(
    rb"\A(?>%s)*+(?!(?:%s){0,5}(?:namespace|class|record|struct|enum|interface|delegate)\b)\w"
    % (_PREAMBLE, _MODIFIER)
)
"""Matches a file that begins with top-level statements."""
MAIN = re.compile(rb"\bstatic\s[\w\s.<>]{1,80}?\bMain\s*\(")

_USUAL_USINGS = ("", ".Collections.Generic", ".IO", ".Linq", ".Net.Http", ".Threading", ".Threading.Tasks")
_USING = re.compile(r'<Using\s+Include="([\w.]{1,200})"([^<>]{0,300})')
_REMOVED = re.compile(r'<Compile\s+Remove="([^"]{1,200})"')
_MAX_PROJECT_BYTES, _MAX_REMOVED, _MAX_WILDCARDS = 100_000, 20, 6
# Libraries lie where the author put them, which is not where .NET looks.
_LOADER = """
static class UploadedLibraries {
    [System.Runtime.CompilerServices.ModuleInitializer]
    internal static void Find() {
        string top = System.IO.Directory.GetCurrentDirectory();
        System.Runtime.Loader.AssemblyLoadContext.Default.Resolving += (context, wanted) => {
            foreach (string path in new string[] { %s }) {
                if (System.IO.Path.GetFileNameWithoutExtension(path) == wanted.Name)
                    return context.LoadFromAssemblyPath(System.IO.Path.Combine(top, path));
            }
            return null;
        };
    }
}
"""


class Project:
    """The entry's project, with the other projects of its solution compiled into it."""

    def __init__(self, program: Program) -> None:
        self._program = program
        projects = {folders_above(path)[0]: path for path in with_suffix(program, ".csproj")}
        self._folder = next((each for each in folders_above(program.entry) if each in projects), None)
        own = b"" if self._folder is None else program.files[projects[self._folder]]
        self._own = own[:_MAX_PROJECT_BYTES].decode(errors="replace")
        self._all = b"".join(program.files[path] for path in projects.values())[:_MAX_PROJECT_BYTES].decode(
            errors="replace"
        )
        # That is the signature of a managed library. Windows' native ones would stop the compiler.
        self.libraries = [path for path in with_suffix(program, ".dll") if b"BSJB" in program.files[path]]

    def sources(self) -> list[str]:
        """Lists the files to compile, without other programs' top-level statements."""
        files, entry = self._program.files, self._program.entry
        removed = [
            f"{self._folder}{pattern}".replace("\\", "/").replace("**/", "*")
            for pattern in _REMOVED.findall(self._own)[:_MAX_REMOVED]
            if pattern.count("*") <= _MAX_WILDCARDS
        ]
        return [entry] + [
            path
            for path in with_suffix(self._program, ".cs")
            if path != entry
            and not (STATEMENTS.match(files[path]) or path.endswith("AssemblyInfo.cs"))
            and not any(fnmatch.fnmatchcase(path, pattern) for pattern in removed)
        ]

    def options(self) -> list[str]:
        symbols = re.findall(r"(?<!\$\()\b[A-Za-z_]\w*", self._setting("DefineConstants"))
        options = [f"-define:{';'.join(['RELEASE', 'TRACE', 'NET', 'NETCOREAPP', *symbols])}"]
        if self._setting("CheckForOverflowUnderflow") == "true":
            options.append("-checked")
        options.append(f"-langversion:{'preview' if self._setting('LangVersion') == 'preview' else 'latest'}")
        if main := self._main_class():
            options.append(f"-main:{main}")
        return options

    def added_source(self) -> bytes:
        """Writes what MSBuild would generate: the global usings. It also finds the uploaded libraries."""
        is_implicit = not self._all or re.search(r"<ImplicitUsings>\s*(?:enable|true)", self._all)
        usings = [f"global::System{name}" for name in _USUAL_USINGS] if is_implicit else []
        for name, rest in _USING.findall(self._all):
            alias = re.search(r'Alias="(\w+)"', rest)
            usings.append(
                f"{alias[1]} = {name}" if alias else f"static {name}" if "Static=" in rest else name
            )
        source = "".join(f"global using {name};\n" for name in dict.fromkeys(usings))
        if self.libraries:
            source += _LOADER % ", ".join(json.dumps(os.fsencode(path).decode()) for path in self.libraries)
        return source.encode()

    def _setting(self, name: str) -> str:
        found = re.search(rf"<{name}>([^<]{{0,500}})", self._own)
        return found[1].strip() if found else ""

    def _main_class(self) -> str | None:
        """Names the entry's class, if another file has a Main too."""
        entry, *others = (self._program.files[path] for path in self.sources())
        main = MAIN.search(entry)
        if not main or STATEMENTS.match(entry) or not any(map(MAIN.search, others)):
            return None
        before = entry[: main.start()].decode(errors="replace")
        spaces = re.findall(r"(?m)^[ \t]{0,40}namespace\s+([\w.]+)", before)
        classes = re.findall(r"(?m)^([ \t]{0,40})(?:\w{1,10} ){0,4}(?:class|struct|record) (\w+)", before)
        # The last of the outermost ones: a class nested in it may come before its Main.
        outermost = min(reversed(classes), key=lambda found: len(found[0]), default=None)
        return ".".join([*spaces[-1:], outermost[1]]) if outermost else None
