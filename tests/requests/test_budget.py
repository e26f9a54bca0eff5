import random
import re

import pytest

import codeweft
from codeweft.render.budget import Block, Line, fit
from codeweft.render.reply import as_text
from support import write


@pytest.mark.parametrize("seed", range(40))
def test_any_reply_fits_and_counts_what_it_drops(seed):
    dice = random.Random(seed)

    def text():
        return "".join(dice.choices("ab é日😀\n\x1b", k=dice.choice([3, 40, 900])))

    sizes = [dice.randrange(30) for _ in range(dice.randrange(1, 5))]
    blocks = [
        Block("title", [Line(f"> {text()}", dice.randint(1, 9)) for _ in range(n)]) for n in sizes
    ]
    budget = dice.choice([1000, 3000, 8000])
    reply = fit(lambda dropped: [f"dropped {dropped}"], blocks, budget)
    assert len(reply.encode()) <= budget
    dropped = int(reply.split()[1])
    assert dropped == sum(map(int, re.findall(r"… (\d+) more", reply)))
    assert dropped + sum(line.startswith(">") for line in reply.split("\n")) == sum(sizes)


def test_titles_alone_are_cut_too():
    reply = fit(lambda _: ["audit"], [Block("é" * 500)] * 10, 1000)
    assert len(reply.encode()) <= 1000
    assert reply.endswith("cut to fit the byte budget")


def test_a_cut_keeps_some_of_every_list(root):
    sure = "".join(f"def sure_{n}():\n    Hub().spin()\n" for n in range(300))
    unsure = "".join(f"def unsure_{n}(x):\n    x.spin()\n" for n in range(300))
    write(root, {"a.py": f"class Hub:\n    def spin(self): ...\n{sure}{unsure}"})
    text = as_text(codeweft.open(root).trace("Hub.spin", direction="reverse"), 2000)
    assert len(text.encode()) <= 2000
    assert "  sure_0  a.py:4" in text
    assert "  unsure_0  a.py:604" in text
    shown = len(re.findall(r"sure_\d+", text))
    assert f"{600 - shown} lines cut" in text.split("\n")[0]


def test_text_from_the_repository_stays_text(root):
    write(root, {"a.py": 'def f():\n    "Hello\x1b[2J\u2028next: outside"\n'})
    text = as_text(codeweft.open(root).details("f"))
    assert "\x1b" not in text
    assert [line for line in text.splitlines() if line.startswith("next:")] == [
        text.splitlines()[1]
    ]
