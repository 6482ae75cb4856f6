"""The shortest whole bot in each language, and ways to pack and check a project."""

import pytest

from bots_sandbox.program import zip_files
from bots_sandbox.uploads import read_upload
from tablic.referee import Rejected, Terms, check
from tests.bots_sandbox.helpers import needs

KIT = "from tablic import run\nrun(lambda view: view.options[0])\n"
PICK = "def pick(view):\n    return view.options[0]\n"
LISTEN = '.on("line", (line) => console.log(JSON.stringify(JSON.parse(line).options[0])));\n'
NODE = 'require("readline").createInterface({input: process.stdin})' + LISTEN
QUICK = Terms(target=1)


def java(first="", name="Bot", package=""):
    return f"""{package and f"package {package};"}
public class {name} {{ public static void main(String[] arguments) throws Exception {{
    {first}
    for (var in = new java.util.Scanner(System.in); in.hasNextLine();) {{
        String line = in.nextLine();
        int start = line.indexOf('{{', line.indexOf("\\"options"));
        System.out.println(line.substring(start, line.indexOf('}}', start) + 1));
    }}
}} }}"""


def c(first="", top=""):
    return f"""#include <stdio.h>
#include <string.h>
{top}
int main(void) {{
    static char line[1 << 16];
    {first}
    while (fgets(line, sizeof line, stdin)) {{
        char *option = strchr(strstr(line, "\\"options"), '{{');
        printf("%.*s}}\\n", (int) strcspn(option, "}}"), option);
        fflush(stdout);
    }}
}}"""


def packed(files):
    return zip_files(
        {path: text if isinstance(text, bytes) else text.encode() for path, text in files.items()}
    )


def project(files):
    return read_upload("bot.zip", packed(files))


def plays(program, terms=QUICK):
    needs(program.language)
    return check(program, terms, sandboxed=True)


def rejection(program, terms=QUICK):
    with pytest.raises(Rejected) as raised:
        plays(program, terms)
    return str(raised.value)
