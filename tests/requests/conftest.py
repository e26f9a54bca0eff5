import pytest

import codeweft
from support import write

FILES = {
    "pyproject.toml": "",
    "src/post/__init__.py": "from post.office import Office\n",
    "src/post/text.py": '''\
def tidy(text):
    """Strip stray spaces from an address."""
    return text.strip()
''',
    "src/post/carriers.py": '''\
class Carrier:
    """Takes parcels to their address."""

    speed = 1

    def deliver(self, parcel):
        self.log(parcel)

    def log(self, parcel): ...


class Van(Carrier):
    def deliver(self, parcel):
        super().deliver(parcel)
        self.drive()

    def drive(self): ...


class Bike(Carrier):
    def deliver(self, parcel): ...
''',
    "src/post/office.py": '''\
import json

from post.carriers import Carrier
from post.text import tidy


class Office:
    def __init__(self, carrier: Carrier):
        self.carrier = carrier

    def accept(self, parcel):
        """Take a parcel at the counter and send it."""
        label = self.make_label(parcel)
        self.send_parcel(parcel)
        return json.dumps(label)

    def make_label(self, parcel):
        return tidy(parcel.address)

    def send_parcel(self, parcel):
        """Hand a parcel to the carrier."""
        self.carrier.deliver(parcel)
        parcel.stamp()

    def close(self): ...
''',
    "src/post/main.py": """\
import web

from post import Office


@web.route("/parcels")
def parcels(request):
    request.office.send_parcel(request.parcel)


def main():
    Office(None).accept(None)


if __name__ == "__main__":
    main()
""",
    "tests/test_office.py": """\
from post import Office


def main(): ...


def test_accept():
    Office(None).accept(None)
""",
}


@pytest.fixture(scope="session")
def post(tmp_path_factory):
    return codeweft.open(write(tmp_path_factory.mktemp("post"), FILES))
