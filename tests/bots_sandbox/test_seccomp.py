"""Our seccomp filters decide every call as libseccomp's compilation of the same rules does."""

import itertools
import struct
import tempfile

import pytest

seccompy = pytest.importorskip("seccompy", reason="the sandbox needs Linux")

import pyseccomp  # noqa: E402

from bots_sandbox.linux import syscalls  # noqa: E402
from bots_sandbox.linux.supervision import handed_over  # noqa: E402

MACHINES = {"x86_64": pyseccomp.Arch.X86_64, "aarch64": pyseccomp.Arch.AARCH64}
FILTERS = {
    "bot": lambda: syscalls.allow_list.__wrapped__(False),
    "compiler": lambda: syscalls.allow_list.__wrapped__(True),
    "build tool": lambda: syscalls.allow_list.__wrapped__(True, True),
    "own forked process": lambda: syscalls.own_process_filter(4321, None),
    "own process": lambda: syscalls.own_process_filter(4321, 0x1122_3344_5566_7788),
    "supervisor": lambda: handed_over.handing_filter.__wrapped__((5, 9)),
    "a build tool's supervisor": lambda: handed_over.handing_filter.__wrapped__((5,), True),
}
COMPARISONS = {"EQ": pyseccomp.EQ, "NE": pyseccomp.NE}
ALL_BITS = 2**64 - 1
X32 = 0x4000_0000


def decide(program, machine, number, arguments=(0,) * 6):
    """Runs classic BPF as the kernel does. An instruction that it doesn't know fails the test."""
    call, at, value = struct.pack("<IIQ6Q", number, machine, 0, *arguments), 0, 0
    while True:
        code, if_true, if_false, constant = struct.unpack_from("<HBBI", program, 8 * at)
        at += 1
        if code == 0x06:
            return constant
        if code == 0x20:
            [value] = struct.unpack_from("<I", call, constant)
        elif code == 0x54:
            value &= constant
        elif code == 0x05:
            at += constant
        else:
            holds = {0x15: value == constant, 0x25: value > constant, 0x35: value >= constant}[code]
            at += if_true if holds else if_false


def compiled_with_rules(monkeypatch, name, machine):
    """Our program, its default action, and by each call's name the rules that it was given."""
    rules, defaults, add = {}, set(), seccompy.Filter._add

    def record(self, call, action, conditions=None):
        defaults.add(self.default)
        if isinstance(conditions, dict):
            conditions = [seccompy.ArgCmp(at, seccompy.CmpOp.EQ, value) for at, value in conditions.items()]
        rules.setdefault(call, []).append((action, conditions or []))
        add(self, call, action, conditions)

    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr(seccompy.Filter, "_add", record)
    return FILTERS[name](), defaults.pop(), rules


def by_libseccomp(machine, default, rules):
    """It is given the calls by name, so its own tables of their numbers are compared too."""
    reference = pyseccomp.SyscallFilter(default)
    reference.set_attr(pyseccomp.Attr.ACT_BADARCH, pyseccomp.KILL_PROCESS)
    if machine != pyseccomp.system_arch():
        reference.add_arch(machine)
        reference.remove_arch(pyseccomp.system_arch())
    for call, own_rules in rules.items():
        for action, conditions in own_rules:
            if action != default:
                reference.add_rule(action, call, *map(as_argument, conditions))
    with tempfile.TemporaryFile() as file:
        reference.export_bpf(file)
        file.seek(0)
        return file.read()


def as_argument(condition):
    if condition.op.name == "MASKED_EQ":
        return pyseccomp.Arg(condition.index, pyseccomp.MASKED_EQ, condition.mask, condition.value)
    return pyseccomp.Arg(condition.index, COMPARISONS[condition.op.name], condition.value)


def telling_arguments(rules):
    """For each argument that a rule tests: each value named, and each with any one of its 64 bits flipped."""
    named = [{0} for _ in range(6)]
    for _, conditions in rules:
        for condition in conditions:
            named[condition.index] |= {condition.value, ALL_BITS}
            named[condition.index] |= {condition.value | other for other in named[condition.index]}
    for arguments in itertools.product(*named):
        yield arguments
        for at, bit in itertools.product(range(6), range(64)):
            if len(named[at]) > 1:
                yield (*arguments[:at], arguments[at] ^ 1 << bit, *arguments[at + 1 :])


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.slow
def test_every_call_is_decided_as_libseccomp_decides_it(name, machine, monkeypatch):
    ours, default, rules = compiled_with_rules(monkeypatch, name, machine)
    token = MACHINES[machine]
    # libseccomp has no order of rules, so a call's last rule of "otherwise" becomes a filter's default.
    otherwise = {call: own[-1][0] for call, own in rules.items() if len(own) > 1 and not own[-1][1]}
    whole = by_libseccomp(token, default, {call: rules[call] for call in rules if call not in otherwise})
    calls = {pyseccomp.resolve_syscall(token, call): call for call in rules}
    assert min(calls) >= 0
    for number in range(1024):
        call, theirs = calls.get(number), whole
        if call in otherwise:
            theirs = by_libseccomp(token, otherwise[call], {call: rules[call]})
        for arguments in {(ALL_BITS,) * 6, *telling_arguments(rules.get(call, []))}:
            expected = decide(theirs, token, number, arguments)
            assert decide(ours, token, number, arguments) == expected, (number, call, arguments)
    for foreign in {pyseccomp.Arch.X86, pyseccomp.Arch.ARM, *MACHINES.values()} - {token}:
        assert decide(ours, foreign, 0) == decide(whole, foreign, 0) == pyseccomp.KILL_PROCESS


@pytest.mark.parametrize("name", ["bot", "compiler"])
def test_calls_of_the_x32_kind_are_denied_where_libseccomp_would_kill(name, monkeypatch):
    ours, denied, _ = compiled_with_rules(monkeypatch, name, "x86_64")
    assert {decide(ours, MACHINES["x86_64"], X32 + number) for number in range(1024)} == {denied}
