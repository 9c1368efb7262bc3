from asset_studio.jobs.background.queue import Remaining, WorkKind, WorkQueue

VERDICT, FACTS, LOOK, THUMBNAIL = WorkKind
LATER = 60


def queue_of(names):
    queue = WorkQueue()
    queue.total = len(names)
    for name in names:
        for work in (VERDICT, THUMBNAIL):
            queue.add(work, name)
    return queue


def looked_up(queue):
    while queue.to_look_up(100):
        pass
    return queue


def jobs_in_order(queue):
    looked_up(queue)
    jobs = []
    while batch := queue.next_batch({}, LATER):
        work, names = batch
        for name in names:
            jobs.append((work, name))
            queue.finish(work, name)
            if work is THUMBNAIL:
                queue.take_sizes(name)
    return jobs


def test_the_selection_and_packs_then_the_screen_then_the_rest():
    queue = queue_of("abcd")
    queue.put_first(["d", "misspelt", "d"])
    queue.want([("b", 64)], now=0)
    queue.want([("c", 64)], now=0)
    assert jobs_in_order(queue) == [
        (VERDICT, "d"),
        *[(VERDICT, "c"), (VERDICT, "b"), (THUMBNAIL, "c"), (THUMBNAIL, "b")],
        *[(VERDICT, "a"), (THUMBNAIL, "a"), (THUMBNAIL, "d")],
    ]
    assert not queue.busy and queue.remaining is None


def test_looks_wait_for_the_screen_and_all_but_the_selected_one_for_every_verdict():
    queue = queue_of("ab")
    for name in "wxyz":
        queue.add(LOOK, name)
    queue.put_first(["z", "y"])
    queue.want([("b", 64)], now=0)
    assert jobs_in_order(queue) == [
        *[(VERDICT, "b"), (THUMBNAIL, "b"), (LOOK, "z"), (VERDICT, "a")],
        *[(LOOK, "y"), (LOOK, "w"), (LOOK, "x"), (THUMBNAIL, "a")],
    ]


def test_huge_packs_do_not_keep_the_screen_blank():
    names = [str(number) for number in range(1000)]
    queue = queue_of(names)
    queue.put_first(names[::-1][:900])
    queue.want([("0", 64)], now=0)
    jobs = jobs_in_order(queue)
    assert jobs.index((THUMBNAIL, "0")) < jobs.index((VERDICT, "500")) < jobs.index((VERDICT, "1"))


def test_what_was_scrolled_past_lapses_and_waits_its_turn():
    names = [str(number) for number in range(200)]
    queue = queue_of(names)
    assert queue.want([(name, 64) for name in names[100:150]], now=0) == []
    assert queue.want([(name, 64) for name in names[150:]], now=0.2) == []
    assert queue.want([("120", 128)], now=1.1) == [name for name in names[100:150] if name != "120"]
    assert queue.take_sizes("120") == {64, 128}
    jobs = jobs_in_order(queue)
    assert jobs.index((THUMBNAIL, "199")) < jobs.index((VERDICT, "0")) < jobs.index((THUMBNAIL, "100"))


def test_a_pause_leaves_only_what_is_looked_at():
    queue = queue_of("abc")
    queue.set_paused(True)
    queue.put_first(["c"])
    queue.want([("b", 64)], now=0)
    assert jobs_in_order(queue) == [(VERDICT, "c"), (VERDICT, "b"), (THUMBNAIL, "b")]
    assert not queue.busy
    assert queue.remaining == Remaining(VERDICT, left=1, total=3, paused=True)
    queue.set_paused(False)
    assert queue.busy and len(jobs_in_order(queue)) == 3


def test_an_asset_is_with_one_worker_at_a_time():
    queue = looked_up(queue_of("a"))
    assert queue.next_batch({}, LATER) and queue.next_batch({"a": VERDICT}, LATER) is None


def test_facts_wait_for_every_verdict_unless_they_show_and_go_before_looks():
    queue = queue_of("a")
    queue.add(LOOK, "w")
    for name in "xyz":
        queue.add(FACTS, name)
    queue.want([("z", 64)], now=0)
    assert jobs_in_order(queue) == [
        *[(FACTS, "z"), (THUMBNAIL, "z"), (VERDICT, "a")],
        *[(FACTS, "x"), (FACTS, "y"), (LOOK, "w"), (THUMBNAIL, "a")],
    ]


def test_verdicts_go_in_batches_but_for_the_selected_and_the_suspects():
    names = [str(number) for number in range(40)]
    queue = looked_up(queue_of(names))
    assert queue.next_batch({"1": VERDICT}, LATER) == (VERDICT, ["0", *names[2:11]])
    queue.suspect(["3", "4"])
    assert queue.next_batch({}, LATER) == (VERDICT, names[:3])
    assert queue.next_batch(dict.fromkeys(names[:3], VERDICT), LATER) == (VERDICT, ["3"])
    queue.put_first(["20", "21"])
    assert queue.next_batch({}, LATER) == (VERDICT, ["20"])


def test_the_screen_takes_only_one_worker_from_the_verdicts():
    queue = queue_of("a")
    queue.want([("x", 64), ("y", 64)], now=0)
    assert looked_up(queue).next_batch({}, LATER) == (THUMBNAIL, ["x"])
    assert queue.next_batch({"x": THUMBNAIL}, LATER) == (VERDICT, ["a"])
    assert queue.next_batch({"x": THUMBNAIL, "a": VERDICT}, LATER) == (THUMBNAIL, ["y"])


def test_what_is_scrolled_past_is_not_drawn_while_many_verdicts_are_left():
    queue = queue_of([str(number) for number in range(200)])
    queue.want([("x", 64)], now=1)
    assert looked_up(queue).next_batch({}, 1.1)[0] is VERDICT
    queue.want([("x", 64)], now=1.2)
    assert queue.next_batch({}, 1.3) == (THUMBNAIL, ["x"])
