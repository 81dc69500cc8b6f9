import pytest

from askwell import AskwellError, Project


def graph(project):
    return (
        project.store.rows("""SELECT n.text, e.text, n.placed, n.label FROM names n JOIN names e ON e.id = n.entity
            WHERE n.entity != n.id OR n.placed OR n.label IS NOT NULL ORDER BY 1"""),
        {str(fact): fact.verdict for fact in project.knowledge.graph.facts.all() if fact.verdict is not None},
    )


@pytest.fixture
def changes(mined):
    curate, (one, other, *_) = mined.knowledge.curate, mined.knowledge.browse.entities()
    fact = mined.knowledge.browse.proposals()[0]
    return [
        lambda: curate.judge(fact.head, fact.relation, fact.tail, True),
        lambda: curate.judge(fact.head, fact.relation, fact.tail, False),
        lambda: curate.judge("Nobody Known", "lives in", "Nowhere", True),
        lambda: curate.label(one.name, "sailor"),
        lambda: curate.merge(other.name, one.name),
        lambda: curate.split(other.name),
        lambda: curate.merge("Nobody Known", one.name),
        lambda: curate.judge(fact.head, fact.relation, fact.tail, None),
    ]


def test_each_verdict_and_correction_is_one_step_back_and_forth_across_a_restart(mined, changes):
    states = [graph(mined)]
    for change in changes:
        change()
        assert graph(mined) != states[-1]
        states.append(graph(mined))
    with Project(mined.path) as project:
        for state in reversed(states[:-1]):
            assert project.labels.undo() and graph(project) == state
        project.knowledge.mine()
        for state in states[1:]:
            assert project.labels.redo() and graph(project) == state


def test_they_are_backed_up(mined, changes, tmp_path):
    for change in changes:
        change()
    mined.close()
    with Project(tmp_path / "new.askwell") as new:
        new.backups.restore(mined.backups.all()[0].path)
        names, verdicts = graph(mined)
        assert graph(new) == ([row for row in names if row[2] or row[3]], verdicts)


def test_forgetting_a_file_leaves_what_other_files_state(project, tmp_path):
    for year, own in (("2023", "Oslo"), ("2024", "Bergen")):
        (file := tmp_path / year / "facts.csv").parent.mkdir()
        file.write_text(f"Norway,part of,Europe\n{own},located in,Norway\n")
        project.knowledge.import_facts(file)
    assert project.knowledge.browse.counts().imported == 3
    with pytest.raises(AskwellError, match="Several files"):
        project.knowledge.curate.forget("facts.csv")
    assert project.knowledge.curate.forget(tmp_path / "2023" / "facts.csv") == 1
    assert {fact.head for fact in project.knowledge.graph.facts.all()} == {"Norway", "Bergen"}
