from django.forms.models import model_to_dict

from bugarchive.archive.models import Archive, Bug, Crash, Mention
from bugarchive.archive.storage import fixed_sql
from tests.support.lives import family


def test_instances_are_those_of_the_orm(archive):
    archive.add(*family())
    for model in (Archive, Bug, Crash, Mention):
        ours = fixed_sql.by_key(model, list(model.objects.values_list("pk", flat=True)))
        theirs = model.objects.in_bulk()
        assert ours and ours == theirs
        assert all(repr(model_to_dict(ours[pk])) == repr(model_to_dict(theirs[pk])) for pk in ours)


def test_values_stay_values(archive):
    archive.add(*family())
    assert fixed_sql.instances(Bug, "title = ? OR number IN ?", "' OR 1=1 -- %s ?", []) == []
