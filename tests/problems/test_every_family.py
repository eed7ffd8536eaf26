import pytest

from mlexam.checker.family import check_family
from mlexam.families import registry
from mlexam.records.topics import TOPICS

FAMILIES = list(registry.ids())


# test_as_examples.py checks the others, as copies that draw the same problems.
@pytest.mark.parametrize("family_id", [name for name in FAMILIES if name.endswith("-concepts")])
def test_passes_check(family_id):
    report = check_family(registry.load(family_id), draws=20)
    assert report.faults == []
    assert report.draws == 20


@pytest.mark.parametrize("family_id", FAMILIES)
def test_declares_the_id_and_topic_of_its_file(family_id):
    family = registry.load(family_id)
    assert (family.id, family.topic) == (family_id, registry.listing(family_id).topic)
    assert family.courses
    assert set(family.courses) <= set(TOPICS[family.topic].courses)
