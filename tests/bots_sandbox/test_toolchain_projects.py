"""Projects in Rust, Go, TypeScript and C#, laid out as their tools do it, with libraries packed."""

import json
import subprocess
import tomllib
from pathlib import Path

import pytest

from bots_sandbox import LANGUAGES, BuildFailed, Limits, build, start
from bots_sandbox.uploads import read_path
from tablic.starters import STARTERS
from tests.bots_sandbox.bots import project
from tests.bots_sandbox.helpers import AMPLE, linux_only, needs

pytestmark = linux_only

RUST, GO, TYPESCRIPT, CSHARP = (STARTERS[name].read_text() for name in ("rust", "go", "typescript", "csharp"))
PACKAGE = '[package]\nname = "bot"\nversion = "0.1.0"\nedition = "2021"\n'
CSPROJ = "<Project><PropertyGroup><ImplicitUsings>enable</ImplicitUsings></PropertyGroup>%s</Project>"
DEBIANS_CRATES = Path("/usr/share/cargo/registry")


def said_by(program):
    needs(program.language)
    try:
        built = build(program)
    except BuildFailed as failure:
        pytest.fail(f"{failure}\n{failure.output}")
    with start(built, Limits()) as process:
        try:
            return process.ask(b"\n", json.loads, AMPLE)
        finally:
            print(process.log())


@pytest.mark.parametrize(
    ("entry", "kept", "left_out"),
    [
        (
            "src/main.rs",
            {
                "Cargo.toml": PACKAGE,
                "src/main.rs": f'// far from target\nconst WORDS: [&str; 2] = ["target", "tests"];\n{RUST}',
                "src/bin/train.rs": RUST,
                "build.rs": "fn main() {}",
                "vendor/a/.cargo-checksum.json": "{}",
                "vendor/a/src/main.rs": RUST,
                "vendor/a/src/tests/mod.rs": 'include!("../target/b.rs");',
            },
            {
                "target/debug/a.rs": "target/",
                "examples/a.rs": "examples/",
                "vendor/a/tests/a.rs": "vendor/ (",
            },
        ),
        (
            "cmd/bot/main.go",
            {"go.mod": "module bot", "cmd/bot/main.go": GO, "vendor/modules.txt": "", "vendor/a/bot.go": GO},
            {"cmd/bot/main_test.go": "cmd/bot/main_test.go", "testdata/a.go": "testdata/"},
        ),
        (
            "src/player.ts",
            {
                "package.json": '{"main": "dist/player.js"}',
                "tsconfig.json": "{}",
                "src/player.ts": TYPESCRIPT,
                "src/other.ts": TYPESCRIPT,
            },
            {"dist/player.js": "dist/", "src/player.test.ts": "src/player.test.ts"},
        ),
        (
            "index.ts",
            {"package.json": '{"main": "index.js"}', "index.ts": TYPESCRIPT, "index.js": TYPESCRIPT},
            {},
        ),
        (
            "Bot/Player.cs",
            {"Bot.sln": "", "Bot/Bot.csproj": "", "Bot/Player.cs": CSHARP, "Bot/Program.cs": "Greet();"},
            {
                "Bot/bin/Bot.dll": "Bot/bin/",
                "Bot/obj/a.cs": "Bot/obj/",
                ".vs/a": ".vs/",
                "Checks/A.cs": "Checks/",
            }
            | {"Checks/Checks.csproj": "Checks/"},
        ),
    ],
)
def test_the_entry_is_found_and_builds_and_tests_are_left_out(entry, kept, left_out):
    program = project(kept | dict.fromkeys(left_out, "Microsoft.NET.Test.Sdk"))
    assert (program.entry, set(program.files)) == (entry, set(kept))
    assert [name for name in left_out.values() if name not in " ".join(program.left_out)] == []


def test_bot_toml_can_name_what_was_built_at_home():
    files = {"tsconfig.json": "{}", "src/bot.ts": TYPESCRIPT, "dist/bot.js": "1"}
    assert project(files | {"bot.toml": 'entry = "dist/bot.js"'}).language == "javascript"


@pytest.mark.slow
def test_vendored_crates_with_build_scripts_and_a_macro_build_offline(tmp_path, monkeypatch):
    needs("rust")
    if not (any(DEBIANS_CRATES.glob("rand-0*")) and any(DEBIANS_CRATES.glob("serde_json-*"))):
        pytest.skip("Debian's librust-rand-dev and librust-serde-json-dev are not installed")
    versions = {
        name: tomllib.loads((max(DEBIANS_CRATES.glob(f"{name}-[0-9]*")) / "Cargo.toml").read_text())[
            "package"
        ]["version"]
        for name in ("rand", "serde_json")
    }
    needed = "".join(f'{name} = "{version}"\n' for name, version in versions.items())
    files = {
        # Without optimising, it builds in a third of the time.
        "Cargo.toml": f'{PACKAGE}[dependencies]\n{needed}twice.path = "twice"\n'
        "[profile.release]\nopt-level = 0\n",
        "build.rs": "fn main() { std::fs::write("
        'std::env::var("OUT_DIR").unwrap() + "/n.rs", "21").unwrap() }',
        "twice/Cargo.toml": PACKAGE.replace("bot", "twice") + "[lib]\nproc-macro = true\n",
        "twice/src/lib.rs": """use proc_macro::TokenStream;
            #[proc_macro]
            pub fn twice(of: TokenStream) -> TokenStream { format!("2 * {of}").parse().unwrap() }""",
        "src/main.rs": """fn main() {
            let number = twice::twice!(include!(concat!(env!("OUT_DIR"), "/n.rs")));
            println!("{}", serde_json::json!({"n": number, "random": rand::random::<f64>() < 1.0}));
        }""",
    }
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    source = ["source.crates-io.replace-with='debian'", f"source.debian.directory='{DEBIANS_CRATES}'"]
    command = [
        "cargo",
        "vendor",
        "--offline",
        "--respect-source-config",
        *(f"--config={it}" for it in source),
    ]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with (tmp_path / "Cargo.toml").open("a") as manifest:
        manifest.write('[dev-dependencies]\ncriterion = "0.5"\n[[bench]]\nname = "speed"\n')
    monkeypatch.setenv("BOTS_SANDBOX_WALLS", "landlock")  # as in the image
    assert said_by(read_path(tmp_path)) == {"n": 42, "random": True}


@pytest.mark.slow
def test_a_cargo_workspace_builds_its_member():
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["igrač", "rules"]\n',
        ".cargo/config.toml": '[build]\ntarget = "x86_64-pc-windows-gnu"',
        "rules/Cargo.toml": PACKAGE.replace("bot", "rules"),
        "rules/src/lib.rs": "pub const N: u8 = 7;",
        "igrač/Cargo.toml": f'{PACKAGE}rust-version = "1.999"\n[dependencies]\nrules.path = "../rules"\n',
        "igrač/src/main.rs": 'fn main() { println!("{{\\"n\\": {}}}", rules::N) }',
    }
    assert said_by(project(files)) == {"n": 7}


@pytest.mark.slow
def test_a_go_module_from_a_later_release_has_its_packages_vendored_modules_and_embedded_files():
    files = {
        "notes.txt": "",
        "go/go.mod": "module example.com/bot\n\ngo 1.99.1\n\ntoolchain go1.99.2\n\n"
        "require example.com/lib v1.0.0\n",
        "go/vendor/modules.txt": "# example.com/lib v1.0.0\n## explicit; go 1.21\nexample.com/lib\n",
        "go/vendor/example.com/lib/lib.go": 'package lib\nconst Start = `{"n": `',
        "go/internal/data/data.go": 'package data\nimport _ "embed"\n//go:embed n.txt\nvar Text string',
        "go/internal/data/n.txt": "7",
        "go/cmd/bot/old.go": "package main\nfunc main() {}",
        "go/cmd/bot/main.go": """package main
import ("os"; "example.com/bot/internal/data"; "example.com/lib")
func main() { os.Stdout.WriteString(lib.Start + data.Text + "}\\n") }""",
    }
    assert said_by(project(files)) == {"n": 7}


@pytest.mark.parametrize(
    ("kind", "last_line"),
    [
        ("module", "say(await Promise.resolve(import.meta.url))"),
        ("commonjs", "if (require.main === module) say()"),
    ],
)
@pytest.mark.slow
def test_typescript_finds_its_imports_however_they_are_written(kind, last_line):
    settings = {"strict": True, "paths": {"@/*": ["./src/*"]}, "types": ["node"], "noUnusedLocals": True}
    files = {
        "package.json": json.dumps({"type": kind, "scripts": {"start": "tsx src/app.ts"}}),
        "tsconfig.json": "// with a comment\n" + json.dumps({"compilerOptions": settings}),
        "node_modules/lib/index.js": "exports.EIGHT = 8;",
        "src/one.ts": "export const enum Small { One = 1 }\nexport interface Shape { n: number }",
        "src/two/index.ts": "export default 2;",
        "src/four.ts": "export const FOUR: number = 4;",
        "src/app.ts": f"""import {{ Small, Shape }} from "./one.js";
import TWO from "./two";
import {{ FOUR }} from "@/four";
import {{ EIGHT }} from "lib";
import * as readline from "readline";
const name = "unused", timer: NodeJS.Timeout | readline.Interface = setTimeout(() => {{}}, 0).unref();
const shape: Shape = {{ n: Small.One + TWO + FOUR + EIGHT }};
const say = (_?: string) => process.stdout.write(Buffer.from(JSON.stringify(shape) + "\\n"));
{last_line}""",
    }
    assert said_by(project(files)) == {"n": 15}


def test_typescripts_compiler_cannot_place_a_file_outside_the_program():
    names = ["a/b.ts.cjs", "../a.ts.cjs", "/a.ts.cjs", "a/../../b.ts.cjs", "bot.toml", ".built/bot.cjs"]
    unpacked = LANGUAGES["typescript"].built_files(json.dumps(dict.fromkeys(names, "")).encode())
    assert set(unpacked) == {"a/b.ts.cjs", ".built/bot.cjs"}


@pytest.mark.slow
def test_a_visual_studio_solution_has_its_other_projects_libraries_and_generated_code():
    needs("csharp")
    library = build(
        project({"Bot.cs": "public class Lib { public static int N = 4; static void Main() {} }"})
    )
    items = '<Using Include="System.Math" Static="True" /><Compile Remove="Old\\**" />'
    files = {
        "Bot.sln": "",
        "bot.toml": 'entry = "Moj Bot/Program.cs"',
        "Moj Bot/Moj Bot.csproj": CSPROJ % f"<ItemGroup>{items}</ItemGroup>",
        "Moj Bot/Old/Broken.cs": "class {",
        "Moj Bot/Train.cs": "class Train { static void Main() {} }",
        "Moj Bot/Program.cs": """\ufeffusing System.Text.Json;
using System.Text.Json.Serialization;
namespace Moj.Bot
{
    internal class Program
    {
        class Inner {}
        static async Task Main(string[] args)
        {
            var sum = new Sum(await Task.Run(() => Max(1, 0) + Rules.Cards.N + Lib.N));
            Console.WriteLine(JsonSerializer.Serialize(sum, Shapes.Default.Sum));
        }
    }
    record Sum(int n);
    [JsonSerializable(typeof(Sum))] partial class Shapes : JsonSerializerContext {}
}""".replace("\n", "\r\n"),
        "Rules/Rules.csproj": CSPROJ % "",
        "Rules/Cards.cs": "namespace Rules;\npublic static class Cards { public const int N = 2; }",
        "Tool/Program.cs": "Console.WriteLine(1);",
        # Every bot's assembly has one name, so this one gets another, of the same length.
        "libs/lib.dll": library.files[library.entry].replace(b"bot\0", b"lib\0"),
    }
    assert said_by(project(files)) == {"n": 7}


@pytest.mark.parametrize(
    "files",
    [
        {"Cargo.toml/bot.rs": "fn main() {}", "notes.txt": ""},
        {"go.mod/a": "", "bot.go": "package main\nfunc main() {}"},
        {"bot.ts.cjs/a": "", "bot.ts": "let a;"},
    ],
    ids=min,
)
@pytest.mark.slow
def test_a_folder_in_the_place_of_a_generated_file_is_the_uploads_fault_and_not_the_machines(files):
    program = project(files)
    needs(program.language)
    with pytest.raises(BuildFailed, match="both a file and a folder"):
        build(program)


@pytest.mark.slow
def test_no_check_lets_a_wrong_type_through():
    source = "const n: string = 1;\nconsole.log(JSON.stringify({ n }));"
    files = {"tsconfig.json": '{"compilerOptions": {"noCheck": true}}', "bot.ts": source}
    assert said_by(project(files)) == {"n": 1}
