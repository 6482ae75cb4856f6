"""What the engine says about a wrong move, a fault or a rule set. Codes are stored, so none is ever renamed.

`bots_sandbox.messages` has the same three names. They are not shared, since this module loads inside every
Python bot, where the sandbox's package is absent.
"""

TEXTS = {
    # Why a move is wrong
    "not_a_card": "%(text)s is not a card; write a rank of %(ranks)s, then a suit of %(suits)s, such as TD",
    "wrong_sum": "%(card)s can't take %(take)s: a take must split into groups that each add up to %(value)s",
    "wrong_sum_for_ace": (
        "%(card)s can't take %(take)s: a take must split into groups that each add up to %(low)s or %(high)s"
    ),
    "wrong_face": "%(card)s can't take %(take)s: a face takes, and is taken by, only a face of its own rank",
    "taken_twice": "%(card)s is in the take twice",
    "not_on_table": "%(card)s is not on the table, which holds %(table)s",
    "not_on_empty_table": "%(card)s is not on the table, which holds nothing",
    "not_in_hand": "%(card)s is not in the hand, which holds %(hand)s",
    "wrong_replay_card": "after a challenge the same card, %(card)s, must be played again",
    "short_replay": "after a challenge %(card)s must leave nothing that it could also take",
    "nothing_to_challenge": "there is no short move to challenge",
    "round_over": "the round is over",
    "challenge_open": "seat %(seat)s may still challenge",
    "take_not_a_list": '"take" must be a list of table cards, such as ["5C", "3S"], not %(given)s',
    "challenge_not_a_boolean": '"challenge" must be true or false, not %(given)s',
    # Faults
    "fault_timeout": "The bot %(what)s (timeout).",
    "fault_memory": "The bot %(what)s (memory).",
    "fault_output": "The bot %(what)s (output).",
    "fault_illegal": "The bot %(what)s (illegal).",
    "fault_crash": "The bot %(what)s (crash).",
    "illegal_answer": "answered %(answer)s, but %(reason)s",
    "asked_to_start": "%(what)s when asked to start",
    "asked_to_play": "%(what)s when asked to play",
    "asked_to_challenge": "%(what)s when asked to challenge",
    "asked_to_end": "%(what)s when asked to end",
    "expected_json": "%(what)s. Expected a line of JSON such as %(example)s",
    "ignored_line": "%(what)s. The last line that was ignored: %(line)s",
    "must_flush": "%(what)s. End each answer with a newline, and flush standard output",
    "log_end": "The end of its log:",
    "its_answer": "Its answer:",
    "the_request": "The request:",
    "copied_bot": "This copies the bot %(bot)s, and the league takes only your own work.",
    "in_game": "Game %(number)s. %(fault)s",
    "lines": "%(first)s\n%(second)s",
    "paragraphs": "%(first)s\n\n%(second)s",
    "time_to_start": "It may take %(limit)s s to start, and had computed for %(used)s s.",
    "time_to_decide": (
        "This decision had taken %(used)s ms of computing. Each may take %(move)s ms, and more only out of "
        "a bank of %(bank)s ms a game, of which %(left)s ms was left."
    ),
    "time_to_wait": "It had waited for %(used)s s in this game without computing. The limit is %(limit)s s.",
    # The check
    "checked_as": "The bot starts from %(entry)s, as %(language)s.",
    "left_out": "Left out, as no part of the program: %(paths)s.",
    "nothing_left_out": "No file was left out.",
    "commands_left_out": "These lines work only in a notebook, and were left out: %(commands)s",
    "in_trial_game": (
        "This was in the check's last game, whose opponent crowds the table, makes short moves and "
        "challenges."
    ),
    # Known mistakes
    "mistake_other_language": (
        "This looks like %(seems)s, but it was sent as %(language)s. Choose %(seems)s when you paste it, "
        "or end the file's name with %(suffix)s."
    ),
    "mistake_module_kind": (
        'Node reads .mjs files, and all files if package.json has "type": "module", as modules, which use '
        "import. Other files use require. Keep to one of the two."
    ),
    "mistake_notebook_command": (
        "%(command)s works only in a notebook. Remove the lines that start with an exclamation mark or a "
        "percent sign, and those that use get_ipython, IPython or google.colab."
    ),
    "mistake_notebook_only": (
        "%(name)s is not on the site, which has the standard library, NumPy and the kit without its lab. "
        'If that cell only experiments, start it with the line "# notebook only", and it is left out.'
    ),
    "mistake_newer_syntax": (
        "The language here is %(language)s. If the source works on your computer, it probably uses "
        "something from a newer version. Write that part the older way."
    ),
    "mistake_processes": (
        "A bot may start threads, but not processes. Its threads share one clock, so working in parallel "
        "gains no time."
    ),
    "mistake_network": "A bot has no network. Pack all that it needs with it.",
    "mistake_database": (
        'An uploaded SQLite file can only be read. Open it as "file:NAME?immutable=1" with uri=True, under '
        "the exact name that it was uploaded with."
    ),
    "mistake_dev_stdin": (
        "There is no /dev/stdin or /dev/stdout here. Use the language's own standard input and output."
    ),
    "mistake_misnamed_file": (
        "The bot looked for %(wanted)s, but the file was uploaded as %(path)s. Use exactly that name: "
        "capitals matter, folders are divided by /, and a bot starts in the top folder of its upload."
    ),
    "mistake_writing": (
        "A bot may write only in the folder that the environment variable TMPDIR names: up to %(files)s "
        "plain files, under %(size)s MiB in all, and no folders. Its own folder is read-only. For a log, "
        "print to standard error."
    ),
    "mistake_file_not_uploaded": (
        "The bot looked for %(wanted)s, and no such file was uploaded. Send a zip of the bot's folder with "
        "the file in it, and open it by its path in that folder."
    ),
    "mistake_python_library": (
        "%(name)s is not installed. A bot has Python's standard library, NumPy and the tablic kit, and "
        "nothing else will be installed, whatever requirements.txt says. To pack a library with the bot, "
        "run pip install --target . LIBRARY in the bot's folder, and send a zip of that folder."
    ),
    "mistake_node_library": (
        "%(name)s is not installed. A bot has Node's own modules, and nothing else will be installed, "
        "whatever package.json says. To pack a library with the bot, run npm install, and send a zip of "
        "the bot's folder with node_modules in it."
    ),
    "mistake_java_library": (
        "%(name)s is not installed. A bot has the JDK, and nothing else will be installed, whatever "
        "pom.xml or build.gradle says. To pack a library with the bot, put its .jar file in the zip."
    ),
    "mistake_c_library": (
        "%(name)s is not installed. A bot has the standard library, and nothing else will be installed. To "
        "pack a library with the bot, put its headers and sources in the zip."
    ),
    "mistake_rust_library": (
        "%(name)s is not installed. A bot has Rust's standard library, and nothing will be downloaded. To "
        "pack a crate with the bot, list it in Cargo.toml, run cargo vendor, and send a zip of the project "
        "with the folder vendor in it."
    ),
    "mistake_go_library": (
        "%(name)s is not installed. A bot has Go's standard library, and nothing will be downloaded. To "
        "pack a module with the bot, run go mod vendor, and send a zip of the project with the folder "
        "vendor in it."
    ),
    "mistake_csharp_library": (
        "%(name)s is not installed. A bot has .NET's own libraries, and no NuGet package will be installed. "
        "To pack a library with the bot, copy its .dll out of bin, which is left out, into the project's "
        "folder."
    ),
    "mistake_cgo": (
        'Go is built without cgo here, so a file that imports "C" is skipped. Write that part in Go.'
    ),
    "mistake_types": (
        'Types are checked before a bot runs. Mend the errors below, or turn the check off with "noCheck": '
        "true among the compilerOptions of tsconfig.json."
    ),
    "mistake_input_with_kit": (
        "The bot calls input(), which takes away a request that was meant for run(). Nobody types to a "
        "bot, so remove that call."
    ),
    "mistake_prompt": (
        'The bot prints a prompt when it reads, as in input("..."). The prompt lands on the same line as '
        "the answer, which is then not JSON. Read without a prompt."
    ),
    "mistake_reading_all": (
        "The bot reads all of its input before it answers, but the next request comes only after an "
        "answer. Read one line, answer it, and repeat."
    ),
    "mistake_no_run": (
        "The program ended without ever playing. End the file with these two lines: from tablic import "
        "run, and then run(play), with the name of your function."
    ),
    "mistake_no_loop": (
        "The program ended without reading its input. A bot reads a line, prints an answer, and repeats "
        "until its input ends."
    ),
    # Rule sets
    "about": "%(subject)s: %(problem)s",
    "wrong_players": "a table seats 2, 3 or 4 players, not %(given)s",
    "pairs_need_four": "pairs need 4 players",
    "wrong_target": "the target must be a whole number from 1 to %(most)s, not %(given)s",
    "wrong_deck": "a deck holds each of the 52 cards once",
    "a_rule_set": "a rule set",
    "unknown_rule": "%(given)s is not a rule; the rules are %(rules)s",
    "missing_rule": "%(name)s is missing",
    "wrong_name": "name must be one line of 1 to %(most)s characters",
    "wrong_faces": 'faces must be "value" or "rank", not %(given)s',
    "wrong_base": "base must be basic or classic, not %(given)s",
    "not_a_boolean": "%(name)s must be true or false, not %(given)s",
    "not_a_whole_number": "%(name)s must be a whole number from 0 to %(most)s, not %(given)s",
    "not_a_mapping": "%(name)s must be a table of keys and values, not %(given)s",
    "missing_values": "values has nothing for %(ranks)s",
    "not_a_rank": "%(given)s is not a rank; the ranks are %(ranks)s",
    "given_twice": "%(card)s is given twice",
    "too_many_values": "values.%(rank)s must hold one value; only an ace may have two",
    "nothing_scores": "at least one card must score, or a game might never end",
    "not_toml": "this is not valid TOML: %(cause)s",
    "nested_too_deeply": "this is nested too deeply to be a rule set",
    # Files
    "file_unreadable": "can't be read: %(cause)s",
    "file_too_large": "is larger than %(most)s, the limit",
    "file_not_text": "is not a text file",
    "file_empty": "is empty",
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


def paragraphs(*parts: str) -> str:
    """Joins the parts that are not empty with blank lines, and keeps their codes."""
    first, *rest = [part for part in parts if part] or [""]
    return message("paragraphs", first=first, second=paragraphs(*rest)) if rest else first
