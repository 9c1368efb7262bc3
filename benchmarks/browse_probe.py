"""Runs the real program on a game, and prints what it measured as JSON.

`python -m benchmarks.browse_probe JOB GAME` goes on until, for each JOB:

    up      the tree has been painted
    judge   every verdict is in
    use     every verdict is in; it scrolls and searches at the start, and again while thumbnails fill
    fill    the same, and every thumbnail is drawn
"""

import json
import sys
import time
from collections import defaultdict

from benchmarks.probing import after_first_paint, repeat, run_watched

_STEP_MS = 60
_SEARCHES = ["mossy vase", "walk", "lantren", "tris>1000", "is:duplicate", "is:unused"]


def scroll_and_search(browser):
    """One gesture a step: about ten seconds in all."""
    for number, mode in enumerate(("grid", "table", "tree")):
        browser.set_mode(mode)
        yield f"switch to the {mode}"
        if mode == "table":
            browser.table.sort_by(1)
            yield "sort the table"
        bar = browser.view.verticalScrollBar()
        for step in range(30):
            bar.setValue(bar.value() + (bar.maximum() // 4 if step % 10 == 9 else 60))
            yield f"scroll the {mode}"
        for text in _SEARCHES[number::3]:
            for typed in (*(text[:end] for end in range(1, len(text) + 1)), ""):
                browser.search.setText(typed)
                yield f"search the {mode} for {typed!r}"


def count_reads(found):
    """Only workers read assets, and none has started by the time that the tree is first painted."""
    from asset_studio.jobs.background.dispatcher import Assignment
    from asset_studio.jobs.workers.pool import Pool

    submit, given = Pool.submit, defaultdict(set)

    def counting_submit(pool, ticket, *job, **options):
        if isinstance(ticket, Assignment) and not ticket.reply_to:
            given[ticket.work].update(each.asset.name for each in ticket.jobs if each.asset.path)
            found["read"][ticket.work.name.lower()] = len(given[ticket.work])
        submit(pool, ticket, *job, **options)

    Pool.submit = counting_submit


def script(window, job, found):
    """Yields what it has just done, a step at a time."""
    background, browser = window.workspace.background, window.view.browser
    catalogue = window.workspace.project.catalogue
    waiting = {asset.name for asset in catalogue.assets}

    def on_judged(names):
        waiting.difference_update(names)
        if not waiting:
            found.setdefault("judged", time.time())

    catalogue.judged.connect(on_judged)
    count_reads(found)
    yield "start"
    if job != "judge":
        yield from scroll_and_search(browser)
    while waiting:
        yield "wait for verdicts"
    if job != "judge":
        yield from scroll_and_search(browser)
    while job == "fill" and (background.remaining or background.busy):
        yield "wait for thumbnails"
    found["ended"] = time.time()


def watch(window, job, found):
    browser = window.view.browser
    steps = script(window, job, found)
    last = {"beat": 0.0, "step": ""}

    def beat():
        now = time.perf_counter()
        if now - last["beat"] > found["stall"]:
            found.update(stall=now - last["beat"], stalled_on=last["step"])
        last["beat"] = now

    def step():
        last["step"] = next(steps, None)
        if last["step"] is None:
            window.close_now()

    def up():
        found.update(up=time.time(), rows=browser.tree.rows.root.count)
        if job == "up":
            window.close_now()
            return
        step()
        last["beat"] = time.perf_counter()
        repeat(window, 5, beat)
        repeat(window, _STEP_MS, step)

    after_first_paint(browser.tree.viewport(), up)


def main(job, game):
    found = {"stall": 0.0, "stalled_on": "", "read": {}}
    run_watched(game, lambda window: watch(window, job, found))
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
