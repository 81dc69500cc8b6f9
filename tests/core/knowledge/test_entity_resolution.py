import pytest


@pytest.mark.parametrize(
    ("names", "entities"),
    [
        (["John F. Kennedy", "John Kennedy", "John Fitzgerald Kennedy"], 1),
        (["George W. Bush", "George H. W. Bush", "George Bush"], 3),
        (["George H. W. Bush", "George Herbert Walker Bush"], 1),
        (["Martin L. King Jr.", "Martin Luther King Jr.", "Martin Luther King Sr."], 2),
    ],
)
def test_people_across_documents(project, write_jsonl, names, entities):
    project.add(write_jsonl("a.jsonl", [{"id": name, "text": f"Last year {name} visited Oslo."} for name in names]))
    project.knowledge.mine()
    found = {project.knowledge.same_entity(name) for name in names}
    assert None not in found and len(found) == entities
