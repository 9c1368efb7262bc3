"""Runs the real program on a game, uses it, and prints what it measured as JSON.

python -m benchmarks.browse_probe up GAME          until the tree has been painted
python -m benchmarks.browse_probe judge GAME       until every verdict is in
python -m benchmarks.browse_probe use GAME SECONDS the same, then that long or until every thumbnail is
                                                   drawn; all the while it scrolls and searches
"""

import json
import sys
import time

_STEP_MS = 60
_SEARCHES = ["mossy vase", "walk", "lantren", "kind:mesh tris>1000", "is:duplicate", "is:unused is:skinned"]


def scroll_and_search(browser):
    """One gesture a step, for ever."""
    while True:
        for number, mode in enumerate(("grid", "tree", "table")):
            browser.set_mode(mode)
            yield f"switch to the {mode}"
            if mode == "table":
                browser.table.sort_by(1)
                yield "sort the table"
            bar = browser.view.verticalScrollBar()
            for step in range(40):
                bar.setValue(bar.value() + (bar.maximum() // 7 if step % 10 == 9 else 60))
                yield f"scroll the {mode}"
            for text in _SEARCHES[number::3]:
                for typed in (*(text[:end] for end in range(1, len(text) + 1)), ""):
                    browser.search.setText(typed)
                    yield f"search the {mode} for {typed!r}"


def count_reads(found):
    """Only workers read assets, and none has started by the time that the tree is first painted."""
    from asset_studio.jobs.pool import Pool

    submit = Pool.submit

    def counting_submit(pool, ticket, work):
        if ticket.order.asset.path:
            found[f"{ticket.work.name.lower()}s_read"] += 1
        submit(pool, ticket, work)

    Pool.submit = counting_submit


def watch(window, job, seconds, found):
    from PySide6.QtCore import QEvent, QObject, Qt, QTimer

    library, browser = window.workspace.library, window.view.browser
    catalogue = window.workspace.project.catalogue
    gestures = scroll_and_search(browser)
    found.update(stall=0.0, stalled_on="", verdicts_read=0, thumbnails_read=0)
    last = {"beat": 0.0, "gesture": "", "counted": 0.0}

    def beat():
        now = time.time()
        if now - last["beat"] > found["stall"]:
            found.update(stall=now - last["beat"], stalled_on=last["gesture"])
        if "judged" not in found and now - last["counted"] > 0.1:
            last["counted"] = now
            # From the end, where the first name that is not judged soon turns up.
            if all(catalogue.verdict(asset.name) for asset in reversed(catalogue.assets)):
                found["judged"] = now
        last["beat"] = now
        finished = library.remaining is None and not library.busy
        if "judged" in found and (finished or now > found["judged"] + seconds):
            found["ended"] = now
            window.close_now()

    def up():
        found["up"] = last["beat"] = time.time()
        found["rows"] = browser.tree.rows.root.count
        if job == "up":
            window.close_now()
            return
        count_reads(found)
        heart = QTimer(window, interval=5, timerType=Qt.TimerType.PreciseTimer)
        heart.timeout.connect(beat)
        heart.start()
        if job == "use":
            hand = QTimer(window, interval=_STEP_MS)
            hand.timeout.connect(lambda: last.update(gesture=next(gestures)))
            hand.start()

    class FirstPaint(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                watched.removeEventFilter(self)
                QTimer.singleShot(0, up)
            return False

    if browser.view is not browser.tree:
        browser.set_mode("tree")
    browser.tree.viewport().installEventFilter(FirstPaint(window))


def main(job, game, seconds="0"):
    from asset_studio.cli.main import main as program
    from asset_studio.ui.window import MainWindow

    found = {}

    def show(window):
        watch(window, job, float(seconds), found)
        super(MainWindow, window).show()

    MainWindow.show = show
    program([game])
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
