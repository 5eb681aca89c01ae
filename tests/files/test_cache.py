from minejudge.files import cache
from minejudge.grading.sweeper import Sweeper


def test_a_cache_that_is_damaged_or_unusable_changes_nothing(sweeper, monkeypatch, tmp_path, write):
    boards = sweeper.encoded
    monkeypatch.setenv("MINEJUDGE_CACHE", str(tmp_path))
    assert cache.store("entry", b"right") == cache.load("entry") == b"right"
    write("entry", (tmp_path / "entry").read_bytes().replace(b"right", b"wrong"))
    assert cache.load("entry") is None
    monkeypatch.setenv("MINEJUDGE_CACHE", str(tmp_path / "entry" / "not a folder"))
    assert Sweeper().encoded == boards
