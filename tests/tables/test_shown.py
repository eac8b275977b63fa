from sdviz.tables.reading import read_bytes
from sdviz.tables.shown import shown_cells


def test_cells_are_shown_as_they_were_written():
    lines = ["<0.5,1,a", "0.7,2,b", "2,3,a", ">90,4,b", ",5,a"]
    table = read_bytes("\n".join(["x,n,y", *lines]).encode(), "ward.csv")
    shown = shown_cells(table, range(5), table.schema.columns)
    assert [",".join(row) for row in shown] == lines
