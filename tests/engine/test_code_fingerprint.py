import pytest

from serbench.cache.code import CodeIndex
from serbench.plugin_files import forget_plugin_folders, import_plugin_file

FILES = {
    "mine.py": """
import serbench
import tools.gain
from sklearn.svm import SVC
from tools import shift

SCALE = 2
UNUSED = 3
TABLE = {}
TABLE["offset"] = 4

def double(x):
    return x * SCALE

def spare():
    return SVC(C=5)

class Base(serbench.FeatureSet):
    def scale(self):
        return 6

class Mine(Base):
    '''Words.'''
    def extract(self, samples):
        from tools.late import late
        import soxr
        return late(shift(tools.gain.gain(double(samples)))) + TABLE["offset"]  # remark
""",
    "tools/__init__.py": "from .moving import shift\n",
    "tools/moving.py": "def shift(x):\n    return x + 7\n\ndef other():\n    return 8\n",
    "tools/gain.py": "def gain(x):\n    return x * 9\n",
    "tools/late.py": "def late(x):\n    return x - 10\n",
}


def fingerprint(folder, old="", new="", index=None):
    for name, source in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source.replace(old, new))
    forget_plugin_folders()
    return (index or CodeIndex()).fingerprint(import_plugin_file(folder / "mine.py").Mine)


@pytest.mark.parametrize("old", ["= 2", "= 4", "return 6", "+ 7", "* 9", "- 10"])
def test_code_that_the_class_reaches_counts(tmp_path, old):
    assert fingerprint(tmp_path / "a") != fingerprint(tmp_path / "b", old, old + "1")


@pytest.mark.parametrize("old", ["= 3", "C=5", "Words", "remark", "return 8"])
def test_other_code_comments_and_the_folder_do_not(tmp_path, old):
    assert fingerprint(tmp_path / "a") == fingerprint(tmp_path / "b", old, old + "1")


def test_the_version_of_a_library_that_it_reaches_counts(tmp_path, monkeypatch):
    index = CodeIndex()
    before = fingerprint(tmp_path, index=index)
    assert set(index.versions) == {"numpy", "soxr"}
    monkeypatch.setattr("importlib.metadata.version", lambda name: "0" if name == "soxr" else index.versions[name])
    assert fingerprint(tmp_path) != before
