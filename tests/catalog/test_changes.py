from catalog.changes import Changes, Effects, LoggedChange
from catalog.examples import StoredExample

URL = "http://a.test/"


def saying(category, at):
    entry = LoggedChange("examples", "tester", at, f"say {category}")
    return entry, Effects(examples={URL: (None, StoredExample(URL, (category,)))})


def said(workspace):
    return [example.categories for example in workspace.catalog.examples]


def test_a_commit_that_is_sent_twice_is_logged_once_and_a_late_one_not_at_all(workspace):
    changes = Changes(workspace.catalog.store)
    assert changes.commit(*saying("golf", 1), follows=0) == 1
    assert changes.commit(*saying("chess", 2), follows=1) == 2
    assert changes.commit(*saying("golf", 1), follows=0) == 1
    assert changes.commit(*saying("darts", 3), follows=1) == 0
    assert [(entry.number, entry.summary) for entry in changes.since()] == [(1, "say golf"), (2, "say chess")]


def test_a_slow_finisher_does_not_overwrite_a_later_change(workspace, monkeypatch):
    slow, quick = Changes(workspace.catalog.store), Changes(workspace.catalog.store)
    slow.commit(*saying("golf", 1), follows=0)
    assert said(workspace) == []

    def read_slowly(number):
        effects = quick.effects(number)
        quick.commit(*saying("chess", 2), follows=1)
        assert said(workspace) == [("golf",)]
        quick.finish()
        return effects

    monkeypatch.setattr(slow, "effects", read_slowly)
    slow.finish()
    assert said(workspace) == [("chess",)]
