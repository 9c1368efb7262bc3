"""Runs the real program under watch, for the probes. It imports Qt only when the program would."""


def run_watched(game, watch):
    """Calls `watch` with the window, just before that is shown."""
    from asset_studio.cli.main import main as program
    from asset_studio.ui import display

    def ask_then_watch(ask=display.display_problem):
        """The last thing that the program does before it imports the window."""
        if problem := ask():
            raise SystemExit(f"This benchmark opens the window, and {problem}.")
        from asset_studio.ui.window import MainWindow

        def show(window):
            watch(window)
            super(MainWindow, window).show()

        MainWindow.show = show

    display.display_problem = ask_then_watch
    program([game])


def after_first_paint(widget, call):
    from PySide6.QtCore import QEvent, QObject, QTimer

    class FirstPaint(QObject):
        """Notes when the widget is first painted."""

        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                watched.removeEventFilter(self)
                QTimer.singleShot(0, call)
            return False

    widget.installEventFilter(FirstPaint(widget))


def repeat(window, interval, call):
    """Every `interval` milliseconds, until the game closes."""
    from PySide6.QtCore import Qt, QTimer

    timer = QTimer(window, interval=interval, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(call)
    window.workspace.closing.connect(timer.stop)
    timer.start()
