from asset_studio.jobs.background.queue import Agenda, Remaining, Work

VERDICT, THUMBNAIL = Work


def agenda_of(names):
    agenda = Agenda()
    agenda.total = len(names)
    for name in names:
        for work in Work:
            agenda.add(work, name)
    return agenda


def jobs_in_order(agenda):
    while agenda.to_look_up(100):
        pass
    jobs = []
    while job := agenda.next_job(()):
        jobs.append(job)
        agenda.finish(*job)
        if job[0] is THUMBNAIL:
            agenda.take_sizes(job[1])
    return jobs


def test_the_selection_and_packs_then_the_screen_then_the_rest():
    agenda = agenda_of("abcd")
    agenda.put_first(["d", "misspelt", "d"])
    agenda.want([("b", 64)], now=0)
    agenda.want([("c", 64)], now=0)
    assert jobs_in_order(agenda) == [
        (VERDICT, "d"),
        *[(VERDICT, "c"), (THUMBNAIL, "c"), (VERDICT, "b"), (THUMBNAIL, "b")],
        *[(VERDICT, "a"), (THUMBNAIL, "a"), (THUMBNAIL, "d")],
    ]
    assert not agenda.busy and agenda.remaining is None


def test_huge_packs_do_not_keep_the_screen_blank():
    names = [str(number) for number in range(1000)]
    agenda = agenda_of(names)
    agenda.put_first(names[::-1][:900])
    agenda.want([("0", 64)], now=0)
    jobs = jobs_in_order(agenda)
    assert jobs.index((THUMBNAIL, "0")) < jobs.index((VERDICT, "500")) < jobs.index((VERDICT, "1"))


def test_what_was_scrolled_past_lapses_and_waits_its_turn():
    names = [str(number) for number in range(200)]
    agenda = agenda_of(names)
    assert agenda.want([(name, 64) for name in names[100:150]], now=0) == []
    assert agenda.want([(name, 64) for name in names[150:]], now=0.2) == []
    assert agenda.want([("120", 128)], now=1.1) == [name for name in names[100:150] if name != "120"]
    assert agenda.take_sizes("120") == {64, 128}
    jobs = jobs_in_order(agenda)
    assert jobs.index((THUMBNAIL, "199")) < jobs.index((VERDICT, "0")) < jobs.index((THUMBNAIL, "100"))


def test_a_pause_leaves_only_what_is_looked_at():
    agenda = agenda_of("abc")
    agenda.set_paused(True)
    agenda.put_first(["c"])
    agenda.want([("b", 64)], now=0)
    assert jobs_in_order(agenda) == [(VERDICT, "c"), (VERDICT, "b"), (THUMBNAIL, "b")]
    assert not agenda.busy
    assert agenda.remaining == Remaining(VERDICT, left=1, total=3, paused=True)
    agenda.set_paused(False)
    assert agenda.busy and len(jobs_in_order(agenda)) == 3


def test_an_asset_is_with_one_worker_at_a_time():
    agenda = agenda_of("a")
    while agenda.to_look_up(100):
        pass
    assert agenda.next_job(()) and agenda.next_job({"a"}) is None
