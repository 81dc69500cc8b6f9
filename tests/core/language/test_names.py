import pytest

from askwell.language.text.names import name_key, person_name


def test_spellings_of_a_name_share_a_key():
    assert name_key("The U.S.") == name_key("US") == "us"
    assert name_key("Émile  Zola") == name_key("emile zola") == "emile zola"
    assert name_key("Mr. J.F. Day-Lewis, Jr.") == "mr jf day lewis jr"
    assert name_key("C++") != name_key("C")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("President Lincoln", "Abraham Lincoln"),
        ("A. Lincoln", "Abraham Lincoln"),
        ("Mr Smith", "John Smith"),
        ("Mrs Smith", "Mrs. Jane Smith"),
        ("J.F. Kennedy", 'John "Jack" Fitzgerald Kennedy'),
        ("George H. W. Bush", "George Herbert Walker Bush"),
        ("Vincent van Gogh", "Vincent Willem van Gogh"),
        ("van Gogh", "Vincent van Gogh"),
        ("O'Brien", "Conan O’Brien"),
        ("Daniel Day-Lewis", "Daniel Michael Day-Lewis"),
        ("Dr King Jr.", "Martin Luther King, Junior"),
        ("King Henry VIII", "Henry VIII"),
    ],
)
def test_names_of_one_person(one, other):
    assert person_name(one).matches(person_name(other)) and person_name(other).matches(person_name(one))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Mary Lincoln", "Abraham Lincoln"),
        ("Abraham", "Abraham Lincoln"),
        ("Mrs Lincoln", "Abraham Lincoln"),
        ("Mrs John Smith", "John Smith"),
        ("Mr Smith", "Mrs Smith"),
        ("Mr Smith", "Ms Smith"),
        ("Miss Bennet", "Mrs Bennet"),
        ("Lord Byron", "Lady Byron"),
        ("George W. Bush", "George H. W. Bush"),
        ("George Walker Bush", "George Herbert Walker Bush"),
        ("A. B. Smith", "Adam C. Smith"),
        ("Al Gore", "Tipper Gore"),
        ("John Smith Jr.", "John Smith Sr."),
        ("John Smith", "John Smith Jr."),
        ("Henry VII", "Henry VIII"),
        ("Pope Paul II", "Pope John Paul II"),
        ("Curie", "Pierre and Marie Curie"),
        ("", "..."),
    ],
)
def test_names_of_two_people(one, other):
    assert not person_name(one).matches(person_name(other)) and not person_name(other).matches(person_name(one))
