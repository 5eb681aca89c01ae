from minejudge.files import cache


def test_a_cache_that_is_damaged_or_unusable_gives_nothing(monkeypatch, tmp_path, write):
    monkeypatch.setenv("MINEJUDGE_CACHE", str(tmp_path))
    assert cache.store("entry", b"right") == cache.load("entry") == b"right"
    write("entry", (tmp_path / "entry").read_bytes().replace(b"right", b"wrong"))
    assert cache.load("entry") is None
    monkeypatch.setenv("MINEJUDGE_CACHE", str(tmp_path / "entry" / "not a folder"))
    assert cache.store("entry", b"right") == b"right"
    assert cache.load("entry") is None
