import pytest

import sdviz
from sdviz.tables.frames import as_table
from sdviz.tables.options import ReadOptions
from sdviz.tables.reading import read_bytes, relabelled

TEXT = r"""@relation visits
@attribute who {ann,bob,cy}
@attribute 'her visits' relational
  @attribute dose integer
  @attribute pain {none,'very bad'}
@end 'her visits'
@attribute class {0,1}
@data
ann,"50.7,none\n?,'very bad'",1
bob,'3,\'very bad\'\r\n',0
cy,?,0
"""


def read(text=TEXT):
    return read_bytes(text.encode(), "visits.arff")


def test_each_instance_is_a_row_and_an_empty_bag_is_kept():
    table = read()
    assert table.frame.to_csv(index=False).splitlines() == [
        "who,dose,pain,class",
        "ann,50.7,none,1",
        "ann,,very bad,1",
        "bob,3.0,very bad,0",
        "cy,,,0",
    ]
    assert (table.schema.bag, table.schema.column("who").kind) == ("who", "identifier")
    assert "1 empty bag" in table.schema.notices[-1]


def test_the_bag_is_used_until_rows_are_asked_for_or_its_column_goes():
    table = relabelled(read(), ReadOptions(units={"dose": "mg"}))

    def counted(frame, **asked):
        census = sdviz.check(frame, "dose > 1", "class", 1, **asked).census
        return census.unit, census.positives

    assert counted(table.frame) == counted(table.frame.assign(new="x")) == ("bag", 1)
    assert counted(table.frame, bag="") == ("row", 2)
    assert as_table(table.frame.drop(columns="who")).schema.bag is None


def test_bags_that_share_a_name_stay_apart():
    table = read(TEXT.replace("cy,?", "bob,?"))
    assert table.frame[table.schema.bag].tolist() == ["1", "1", "2", "3"]
    assert list(table.frame) == ["her visits", "who", "dose", "pain", "class"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("'3,", "'3,4,", "instances of bag number 2"),
        ("cy,?,0", "cy,?,0,0", "line 11"),
        ("dose integer", "dose relational", "both relational"),
        ("dose integer", "class integer", "More than one column"),
    ],
)
def test_a_fault_is_located(old, new, message):
    with pytest.raises(sdviz.SdvizError, match=message):
        read(TEXT.replace(old, new))
