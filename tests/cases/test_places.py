import numpy as np

from pyported.cases.places import with_value


def test_one_field_of_a_struct_array_is_never_resized():
    people = np.array([[("Ada", 1.0), ("Bo", 2.0)]], [("name", object), ("id", object)])
    [same] = with_value((people,), (0, "name"), np.array([["a", "b", "c"]], object))
    [renamed] = with_value((people,), (0, "name"), np.array([["a", "b"]], object))
    assert (same["name"].tolist(), renamed["name"].tolist()) == ([["Ada", "Bo"]], [["a", "b"]])
