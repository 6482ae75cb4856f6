"""Java: compiled into one jar by the JDK's compiler, and run on the same JDK."""

import functools
import re
from collections.abc import Mapping
from pathlib import Path

from bots_sandbox.languages.base import WORD, CompiledLanguage, with_suffix
from bots_sandbox.launch import Launch, Place, Runtime
from bots_sandbox.limits import MIB
from bots_sandbox.program import Program

_DRIVER = Path(__file__).with_name("CompileToJar.java")
_RESOURCES = re.compile(r"(?:.*?/)??(?:resources|res)/")
_PACKAGE = re.compile(rb"^[ \t]*package[ \t]+([^;\s]+)", re.MULTILINE)
_MAX_FOLDERS = 20


class Java(CompiledLanguage):
    name = "java"
    title = "Java"
    suffixes = (".java",)
    usual_entry = "Bot.java"
    entry_mark = re.compile(rb"\bvoid\s+main\s*\(")
    input_mark = re.compile(rb"System\.in\b|IO\.readln|FileDescriptor\.in\b")
    look = re.compile(rb"\bSystem\.(?:out|in)\b|^import java\.", re.MULTILINE)
    newer_syntax = (
        r"preview feature|not supported in -source|class, interface, enum, or record expected"
        r"|bad class file|symbol: +(?:variable IO|method (?:getFirst|getLast|reversed|clamp)\()"
    )
    product = "bot.jar"
    how_to_install = "Install a JDK, 17 or later (Debian and Ubuntu: apt install default-jdk-headless)."

    def launch(self, entry: str, place: Place) -> Launch:
        return self._java(place, "-jar", entry)

    def compiler(self, program: Program, place: Place) -> Launch:
        driver, jar = place.folders.library / _DRIVER.name, place.folders.scratch / self.product
        # Everything runs on the class path, where module-info.java has no meaning.
        inputs = [
            path for path in with_suffix(program, ".java", ".jar") if not path.endswith("module-info.java")
        ]
        inputs += _resource_folders(program)
        return self._java(place, "-XX:TieredStopAtLevel=1", str(driver), str(jar), program.entry, *inputs)

    def sample(self) -> bytes:
        return b"""class Bot { public static void main(String[] arguments) {
            System.out.println(new java.util.Scanner(System.in).nextLine());
        } }"""

    def version(self) -> str:
        release = self.tool("javac").parent.parent / "release"
        found = release.is_file() and re.search(r'^JAVA_VERSION="(.*)"', release.read_text(), re.MULTILINE)
        return found[1] if found else ""

    def names_used(self, source: bytes) -> set[bytes]:
        return set(WORD.findall(source))  # a class of the same package needs no import

    def support_files(self) -> Mapping[str, bytes]:
        return {_DRIVER.name: _DRIVER.read_bytes()}

    def _java(self, place: Place, *arguments: str) -> Launch:
        compiler = self.tool("javac")
        java, home = compiler.with_name(compiler.name.replace("javac", "java")), compiler.parent.parent
        options = [
            f"-Xmx{place.limits.memory * 3 // 4 // MIB}m",
            "-Xms16m",
            "-Xss8m",
            "-XX:+UseSerialGC",
            "-XX:ActiveProcessorCount=1",
            # Ten times the default thresholds. With the defaults, a third of the start-up is spent compiling
            # code that never runs again.
            "-XX:Tier3InvocationThreshold=2000",
            "-XX:Tier3MinInvocationThreshold=1000",
            # Moving the JDK's archive of classes to a random address takes a tenth of the start.
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:ArchiveRelocationMode=0",
            "-XX:-UsePerfData",
            "-XX:+DisableAttachMechanism",
            "-XX:+ExitOnOutOfMemoryError",
            f"-Djava.io.tmpdir={place.folders.scratch}",
            "-Dfile.encoding=UTF-8",
        ]
        command = [str(java), *options, *arguments]
        return Launch(command, {"LC_ALL": "C.UTF-8"}, _runtime(java), (str(home),), ("OutOfMemoryError",))


def _resource_folders(program: Program) -> list[str]:
    """Lists what build tools and editors put on the class path: `resources`, and the root of the sources."""
    folders = {found[0] for path in program.files if (found := _RESOURCES.match(path))}
    package = _PACKAGE.search(program.files[program.entry])
    depth = package[1].count(b".") + 1 if package else 0
    source_root = "".join(f"{name}/" for name in program.entry.split("/")[: -depth - 1])
    return [*sorted(folders)[:_MAX_FOLDERS], *filter(None, [source_root])]


@functools.cache
def _runtime(java: Path) -> Runtime:
    home = java.parent.parent
    # Distributions move the JDK's settings to /etc, and leave links behind.
    patterns = ("conf", "conf/*.properties", "conf/security/**/*", "lib/jvm.cfg", "lib/tzdb.dat")
    links = [path for pattern in patterns for path in home.glob(pattern) if path.is_symlink()]
    # Without a UTF-8 locale, Java can't open a file with č in its name.
    return Runtime(executable=(java,), readable=(home, *links, Path("/usr/lib/locale/C.utf8")))
