"""Runs the real program beside a library, and prints what it measured as JSON.

`python -m benchmarks.library_probe JOB GAME [FOLDER]` goes on until, for each JOB:

    up      the browser has been painted
    add     FOLDER is added and indexed; it scrolls and searches meanwhile
    use     the stored index is loaded; then it scrolls and searches
"""

import json
import sys
import time

from benchmarks.probing import after_first_paint, repeat, run_watched

_STEP_MS = 80
_SEARCHES = ["mossy vase", "food", "lantren", "clip:walk", "height>2m", "kind:sound -old", "iron_bell_4"]
_READING_JOBS = ("list_kit", "survey_kit", "read_some")


def scroll(browser):
    bar = browser.view.verticalScrollBar()
    for step in range(20):
        bar.setValue(bar.value() + (bar.maximum() // 3 if step % 10 == 9 else 60))
        yield "scroll"


def search(browser, texts, keys):
    """Notes how long each key takes until its results are painted."""
    for text in texts:
        for typed in (*(text[:end] for end in range(1, len(text) + 1)), ""):
            start, cpu = time.perf_counter(), time.thread_time()
            browser.search.setText(typed)
            browser.view.viewport().repaint()
            keys.append((time.perf_counter() - start, time.thread_time() - cpu, typed))
            yield f"search for {typed!r}"


def count_reads(found):
    from asset_studio.jobs.workers.pool import Pool

    submit = Pool.submit

    def counting_submit(pool, ticket, job, *rest, **options):
        found["reads"] += getattr(getattr(job, "func", job), "__name__", "") in _READING_JOBS
        submit(pool, ticket, job, *rest, **options)

    Pool.submit = counting_submit


def script(window, folder, found):
    """Yields what it has just done, a step at a time."""
    from asset_studio.ui.browser.places import Place, Scope

    browser, service = window.view.browser, window.workspace.library.service
    count_reads(found)
    browser.set_mode("grid")
    browser.place_actions.go_to(Place(Scope.EVERYTHING))
    yield "show everything"
    while folder and window.workspace.background.busy:
        yield "wait for the game"
    start = time.perf_counter()
    service.library.document.add_places(folder)
    while not service.library.keys():
        yield "wait for the first tiles"
    found["first"] = time.perf_counter() - start
    if folder:
        yield from search(browser, _SEARCHES[:3], found["keys_meanwhile"])
        yield from scroll(browser)
    while service.busy:
        yield "wait for the index"
    found.update(indexed=time.perf_counter() - start, items=len(service.library.keys()))
    if not folder:
        yield from search(browser, _SEARCHES, found["keys"])
        yield from scroll(browser)
        browser.search.setText("mossy vase")
        found["matches"] = browser.view.rows.root.count


def watch(window, job, folder, found):
    steps = script(window, folder, found)
    last = {"beat": 0.0, "cpu": 0.0, "step": ""}

    def beat():
        now, cpu = time.perf_counter(), time.thread_time()
        found["stall"] = max(found["stall"], (now - last["beat"], last["step"]))
        found["stall_cpu"] = max(found["stall_cpu"], (cpu - last["cpu"], last["step"]))
        last.update(beat=now, cpu=cpu)

    def step():
        last["step"] = next(steps, "")
        if not last["step"]:
            window.close_now()

    def up():
        found.update(up=time.time(), up_cpu=time.process_time())
        if job == "up":
            window.close_now()
            return
        step()
        window.repaint()
        last.update(beat=time.perf_counter(), cpu=time.thread_time())
        repeat(window, 5, beat)
        repeat(window, _STEP_MS, step)

    after_first_paint(window.view.browser.search, up)


def main(job, game, *folder):
    found = {"stall": (0.0, ""), "stall_cpu": (0.0, ""), "reads": 0, "keys": [], "keys_meanwhile": []}
    run_watched(game, lambda window: watch(window, job, folder, found))
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
