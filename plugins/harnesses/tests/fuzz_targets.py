import base64

import msgspec

from deskcheck import BadEvidence, MachineSpec, Unavailable, UsageError
from deskcheck.reading import parse_xml
from deskcheck_harnesses.exports.harbor import last_words
from deskcheck_harnesses.machines.osworld import tree_of
from deskcheck_harnesses.machines.remote import RemoteMachine
from deskcheck_harnesses.machines.shell import unframed
from fuzzing import Target

REFUSALS = (BadEvidence, Unavailable, UsageError)
FACTS = b"now=1700000000.5 +0100\0home=/home/ann\0system=Linux\0scratch=/tmp\0display=:0\0"
TREE = b"""<desktop xmlns:st="s" xmlns:cp="c"><application name="app">
<dialog st:enabled="true" cp:screencoord="(-4, 2)" cp:size="(30, 9)"><text>a</text></dialog>
</application></desktop>"""
ANSWER = b'{"outcome":"done","tree":{"role":"a","bounds":[1,2,3,4],"children":[{"role":"b"}]}}'
STEPS = b'{"steps": [{"source": "agent", "message": [{"text": "Done."}]}]}'


class Guest(RemoteMachine):
    """Gives its outputs in turn, and then nothing."""

    def __init__(self, *outputs):
        super().__init__(MachineSpec("ssh://guest.invalid"), "linux")
        self.outputs = iter(outputs)

    def execute(self, script, timeout):
        body = base64.b64encode(next(self.outputs, b"") + b"\n0").decode()
        return f"<deskcheck>{body}</deskcheck>"


def reply(ask, seed, first=(FACTS,)):
    def parse(data):
        return ask(Guest(*first, data))

    return Target(parse, lambda: [seed], [b"e-7", b"a1ff", b"+2400", b"/.."], REFUSALS)


def walked(machine):
    return [machine.info(f"~/{name}") for name in machine.names("~")]


TARGETS = {
    "frame": Target(
        lambda data: unframed(data.decode(errors="replace"), "it"),
        lambda: [b"hello\n<deskcheck>\nYWJjCjA=\n</deskcheck>\n"],
        refusals=REFUSALS,
    ),
    "facts": reply(lambda machine: (machine.facts(), machine.native("~/a")), FACTS, first=()),
    "info": reply(lambda machine: machine.info("~/a"), b"a1ff 5 17.000000002\ntarget"),
    "listing": reply(walked, b"./a\0./d\0\0" + b"81a4 5 17.5 ./a/\n41ed 0 170e-7 ./d/\n"),
    "attributes": reply(lambda machine: machine.attributes("~/a"), b"name\x003031\0"),
    "command": reply(lambda machine: machine.run(["a"]), b"0 2 1\nabc"),
    "helper": reply(lambda machine: msgspec.json.encode(machine.ui_tree("app")), ANSWER),
    "osworld-tree": Target(lambda data: tree_of(parse_xml(data), "app"), lambda: [TREE]),
    "trajectory": Target(last_words, lambda: [STEPS], refusals=()),
}
