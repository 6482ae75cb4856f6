"""Rust: built by Cargo, offline, into one static executable."""

import functools
import json
import os
import posixpath
import re
import shutil
import sys
from pathlib import Path
from urllib.parse import parse_qsl

from bots_sandbox.languages.base import WORD, CompiledLanguage, ask_tool, folders_above, rewrite
from bots_sandbox.languages.c import C, toolchain
from bots_sandbox.languages.executable import Executable
from bots_sandbox.launch import Launch, Place, Runtime
from bots_sandbox.limits import BUILD_TOOL_LIMITS
from bots_sandbox.program import Program

CHECKSUMS = ".cargo-checksum.json"
"""The file that marks a crate which `cargo vendor` has copied."""

TARGET = "the-bot"
"""The name under which the entry is built."""
_LONE_MANIFEST = b'[package]\nname = "bot"\nversion = "0.1.0"\nedition = "2024"\n[workspace]\n'
_PACKAGE = re.compile(rb"^[ \t]*\[package\]", re.MULTILINE)
_SECTION_START = re.compile(rb"^(?=[ \t]*\[\[?[ \t]*[a-z])", re.MULTILINE)
_NOT_FOR_THE_BOT = re.compile(
    rb"[ \t]*\[(?:\[(?:bin|test|bench|example)\]|(?:target\..{0,200}\.)?dev.dependencies)"
)
_DEFAULT_RUN = re.compile(rb"^default-run\b.*", re.MULTILINE)
_PACKAGE_SUM = re.compile(rb'"package": ?("[\w ]{1,64}")')
_GIT_SOURCE = re.compile(r'^source = "git\+([^"#\s]{1,500})', re.MULTILINE)
_MAX_GIT_SOURCES = 50


class Rust(CompiledLanguage, Executable):
    name = "rust"
    title = "Rust"
    suffixes = (".rs",)
    usual_entry = "bot.rs"
    other_names = ("rs",)
    entry_mark = re.compile(rb"\bfn[ \t]+main[ \t]*\(")
    input_mark = re.compile(rb"stdin")
    look = re.compile(rb"^fn main\(\)|^use std::", re.MULTILINE)
    newer_syntax = (
        r"error\[E0658\]|feature `edition\d+` is required|supported edition values|lock file version"
    )
    product = "bot.bin"
    made_at = f"target/release/{TARGET}{'.exe' if sys.platform == 'win32' else ''}"
    build_limits = BUILD_TOOL_LIMITS
    how_to_install = (
        "Install Rust 1.85 or later with Cargo, and GCC (Debian 12: apt install rustc-web cargo-web gcc "
        "libc6-dev; Debian 13: rustc and cargo; or by rustup)."
    )

    def compiler(self, program: Program, place: Place) -> Launch:
        home = self._home()
        reached, scratch = Path(place.expose(home)), place.folders.scratch
        package = lay_out(program, place.workspace.program)
        sources = source_settings(program, place.folders.program, empty=place.folders.library)
        place.workspace.fill(place.workspace.library, {"sources.toml": sources})
        command = [str(reached / "bin/cargo"), "rustc", "--release", "--offline", "--quiet", "--jobs=2"]
        command += [f"--config={place.folders.library / 'sources.toml'}", "--ignore-rust-version"]
        command += [f"--manifest-path=./{package}Cargo.toml", f"--bin={TARGET}"]
        flags = ["-Awarnings", f"--remap-path-prefix={place.folders.program}{os.sep}="]
        environment = {
            "RUSTC": str(reached / "bin/rustc"),
            "CARGO_HOME": str(scratch / "cargo"),
            "CARGO_TARGET_DIR": str(scratch / "target"),
            "CARGO_INCREMENTAL": "0",
            "CARGO_TERM_COLOR": "never",
        }
        runtime = Runtime()
        if place.sandboxed:
            _make_locks_writable(program, place)
            linker = self.tool(*C.commands)
            # Rust's own linker looks for its files by way of /proc.
            flags += [f"-Clinker={linker}", "-Clink-arg=-fuse-ld=bfd"]
            command += ["--", "-Ctarget-feature=+crt-static"]  # for the bot alone: a macro can't be static
            environment |= {"PATH": f"{linker.parent}{os.pathsep}{os.defpath}", "LC_ALL": "C"}
            runtime = _runtime(home, linker)
        environment["CARGO_ENCODED_RUSTFLAGS"] = "\x1f".join(flags)
        return Launch(
            command,
            environment,
            runtime,
            (str(reached), str(home)),
            starts_processes=True,
            is_build_tool=True,
        )

    def sample(self) -> bytes:
        return b'fn main() { println!("{}", std::io::stdin().lines().next().unwrap().unwrap()); }'

    def version(self) -> str:
        return ask_tool(self._home() / "bin/rustc", "--version").split()[1]

    def names_used(self, source: bytes) -> set[bytes]:
        return set(WORD.findall(source))

    def sources(self, program: Program) -> list[str]:
        return []  # Cargo compiles by the crate, and vendored ones have hundreds of files

    def _home(self) -> Path:
        self.tool("cargo")
        # Not the file that the link leads to: rustup goes by the name that it is called by.
        compiler = shutil.which("rustc") or self.tool("rustc")
        return Path(ask_tool(Path(compiler), "--print=sysroot")).resolve()


def lay_out(program: Program, copy: Path) -> str:
    """Fits the project's copy to an offline build of its entry. Returns the package's folder."""
    files, around = program.files, folders_above(program.entry)
    crates = tuple(path.removesuffix(CHECKSUMS) for path in files if path.endswith(f"/{CHECKSUMS}"))
    manifests = {
        path.removesuffix("Cargo.toml"): _without_other_targets(content)
        for path, content in files.items()
        if posixpath.basename(path) == "Cargo.toml" and not path.startswith(crates)
    }
    package = next((folder for folder in around if _PACKAGE.search(manifests.get(folder, b""))), None)
    if package is None:
        package, manifests[""] = "", _LONE_MANIFEST
    entry = json.dumps(os.fsencode(program.entry.removeprefix(package)).decode(), ensure_ascii=False)
    manifests[package] += f'\n[[bin]]\nname = "{TARGET}"\npath = {entry}\n'.encode()
    for folder, manifest in manifests.items():
        rewrite(copy / f"{folder}Cargo.toml", manifest)
    # An upload's line ends are changed and its tests left out, so the sums of a crate's files are wrong.
    for crate in crates:
        whole = _PACKAGE_SUM.search(files[crate + CHECKSUMS])
        rewrite(copy / crate / CHECKSUMS, b'{"files":{},"package":%s}' % (whole[1] if whole else b"null"))
    for path in {".cargo/config", ".cargo/config.toml"} & files.keys():  # it speaks of the author's machine
        rewrite(copy / path, None)
    return package


def _without_other_targets(manifest: bytes) -> bytes:
    """Drops tests, examples and what only they depend on: their files are left out of an upload."""
    sections = _SECTION_START.split(_DEFAULT_RUN.sub(b"", manifest))
    return b"".join(section for section in sections if not _NOT_FOR_THE_BOT.match(section))


def _make_locks_writable(program: Program, place: Place) -> None:
    """Moves each Cargo.lock to scratch and leaves a link: Cargo writes it, and the project is read-only."""
    for number, folder in enumerate(folders_above(program.entry)):
        path, name = f"{folder}Cargo.lock", f"{number}.lock"
        if path in program.files:
            place.workspace.fill(place.workspace.scratch, {name: program.files[path]})
            (place.workspace.scratch / name).chmod(0o666)
        rewrite(place.workspace.program / path, None)
        (place.workspace.program / path).symlink_to(place.folders.scratch / name)


def source_settings(program: Program, copy: Path, empty: Path) -> bytes:
    """Writes the settings that make Cargo take every crate from the vendored ones, or else from `empty`."""
    marks = [path for path in program.files if path.endswith(f"/{CHECKSUMS}")]
    vendor = copy / Path(min(marks, key=len)).parent.parent if marks else empty
    locks = b"\n".join(content for path, content in program.files.items() if path.endswith("Cargo.lock"))
    tables = {
        "vendored": {"directory": os.fsencode(vendor).decode(errors="replace")},
        "crates-io": {"replace-with": "vendored"},
    }
    for source in sorted(set(_GIT_SOURCE.findall(locks.decode(errors="replace"))))[:_MAX_GIT_SOURCES]:
        address, _, revision = source.partition("?")
        tables[source] = {"git": address, **dict(parse_qsl(revision)), "replace-with": "vendored"}
    quoted = functools.partial(json.dumps, ensure_ascii=False)
    return "".join(
        f"source.{quoted(name)}.{quoted(key)} = {quoted(value)}\n"
        for name, table in tables.items()
        for key, value in table.items()
    ).encode()


@functools.cache
def _runtime(home: Path, linker: Path) -> Runtime:
    gcc = toolchain(linker)
    return Runtime(
        executable=(home / "bin/cargo", home / "bin/rustc", *gcc.executable),
        readable=(home / "lib/rustlib", *sorted(home.glob("lib/*.so*")), *gcc.readable),
    )
