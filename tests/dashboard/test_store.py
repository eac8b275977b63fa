import gc
import multiprocessing
import weakref

import pytest

from sdviz.applied.opened import Opened
from sdviz.core.question import Question
from sdviz.dashboard.service.readers import Readers
from sdviz.dashboard.service.reading import attempt
from sdviz.dashboard.service.store import Reading, Store
from sdviz.search.work import Cancelled, Progress
from sdviz.tables.options import ReadOptions

CSV = b"x,y\n1,a\n2,b\n"
MB = 10**6


def test_whoever_needs_the_room_gives_up_their_own_files_first():
    store = Store(10 * MB)
    owners = [None, "first", "second", "second"]
    files = [store.add("file", bytes(2_500_000), owner) for owner in owners]
    held = [
        store.source(file.id, owner) is not None for file, owner in zip(files, owners, strict=True)
    ]
    assert held == [True, True, False, True]
    assert store.size <= 10 * MB


def test_a_dropped_table_is_really_freed():
    store = Store(2 * MB)
    file, tried = store.add("ward.csv", CSV, "first"), attempt(CSV, "ward.csv", ReadOptions())
    opened = Opened(tried.table)
    opened.cohort(Question("y", "a"))
    store.set("key", Reading(file, ReadOptions(), tried, opened))
    table = weakref.ref(tried.table)
    del opened, tried
    gc.disable()
    try:
        store.add("large.csv", bytes(MB + 1), "second")
    finally:
        gc.enable()
    assert (store.get("key"), table()) == (None, None)


def test_a_reader_that_dies_or_is_cancelled_harms_no_later_reading():
    class Killing(Progress):
        def check(self):
            for process in set(multiprocessing.active_children()) - others:
                process.kill()

    class Cancelling(Progress):
        def report(self, step, fraction):
            self.cancel()

    others, readers = set(multiprocessing.active_children()), Readers()
    assert "may be damaged" in readers.read(CSV, "ward.csv", ReadOptions(), Killing()).problem
    with pytest.raises(Cancelled):
        readers.read(CSV, "ward.csv", ReadOptions(), Cancelling())
    assert readers.read(CSV, "ward.csv", ReadOptions(), Progress()).table.frame.shape == (2, 2)
    readers.close()
    assert set(multiprocessing.active_children()) == others


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n" + "".join(f"{n}.5,a\n" for n in range(12)) + "lost,b\n7.5,b\n",
        'x,y\n"1,234",a\n"2,345",b\n',
        "1,5\n2,6\n3,7\n",
        "who,x\nAnn,1\nBea,2\nMax,4\n",
    ],
)
def test_each_answer_offered_settles_the_readers_question(text):
    asked = attempt(text.encode(), "ward.csv", ReadOptions())
    assert asked.table is None
    assert len(asked.answers) == 2
    for _, decisions in asked.answers:
        assert attempt(text.encode(), "ward.csv", ReadOptions(**decisions)).problem == ""
