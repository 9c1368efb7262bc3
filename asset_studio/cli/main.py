"""The `asset-studio` program: picks the command, and turns what goes wrong into a message and a status."""

import argparse
import atexit
import contextlib
import gc
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from asset_studio import __version__

PROGRAM = "asset-studio"
COMMANDS = {
    "list": "the assets' names, as the engine lists them",
    "check": "which files the engine refuses, and why; every pack and scenario",
    "simulate": "the ids, events and log of some Load and Unload steps",
    "inspect": "what one file holds, and what the engine makes of it",
    "render": "pictures of models and skies, with no display",
    "fix": "repair the assets that fail, and keep the originals",
    "import": "turn downloads into assets that load",
    "build": "make again each asset whose source or steps have changed",
    "packs": "read packs from the game's code",
    "export": "write the packs for the game, as Roc, TypeScript or JSON",
    "ship": "write only what the game names, made smaller, with its credits",
}

BAD_USAGE = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


def main(argv: Sequence[str] | None = None) -> int:
    # Our matrices are tiny: a pool of BLAS threads would only cost start-up time and address space.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage: looking for it every 700 of them costs a fifth of the start.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # and the searches at exit another tenth of a second
    _prepare_streams()
    try:
        try:
            return _run(list(sys.argv[1:] if argv is None else argv))
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return CLOSED_PIPE
    except OSError as error:
        return _report_system_error(error)


def windowed() -> int:
    """For a start from an icon. There is no console, so what stopped the program is shown in a box."""
    with contextlib.redirect_stderr(io.StringIO()) as said:
        try:
            status = main()
        except SystemExit as leaving:  # from argparse
            status = int(leaving.code or 0)
    if status == BAD_USAGE and said.getvalue():
        from asset_studio.ui.display import show_failure

        show_failure(said.getvalue())
    return status


def parser_for(command: str | None) -> tuple[argparse.ArgumentParser, ModuleType]:
    """None is the window."""
    module = _module_of(command)
    listing = "".join(f"  {each:<10}{about}\n" for each, about in COMMANDS.items())
    commands = "" if command else f"commands ({PROGRAM} COMMAND --help tells more):\n{listing}\n"
    examples = "\n".join(f"  {line.strip()}" for line in module.EXAMPLES.strip().splitlines())
    parser = argparse.ArgumentParser(
        prog=f"{PROGRAM} {command}" if command else PROGRAM,
        description=module.__doc__,
        epilog=f"{commands}examples:\n{examples}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # a later flag would break the scripts that relied on one
    )
    if command is None:
        parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    module.add_arguments(parser)
    return parser, module


def _module_of(command: str | None) -> ModuleType:
    """Only the one asked for is imported. These are plain imports, so that the frozen build finds them."""
    module: ModuleType
    match command:
        case "list":
            import asset_studio.cli.list as module
        case "check":
            import asset_studio.cli.check as module
        case "simulate":
            import asset_studio.cli.simulate as module
        case "inspect":
            import asset_studio.cli.inspect as module
        case "render":
            import asset_studio.cli.render as module
        case "fix":
            import asset_studio.cli.fix as module
        case "import":
            import asset_studio.cli.import_ as module
        case "build":
            import asset_studio.cli.build as module
        case "packs":
            import asset_studio.cli.packs as module
        case "export":
            import asset_studio.cli.export as module
        case "ship":
            import asset_studio.cli.ship as module
        case _:
            import asset_studio.cli.window as module
    return module


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by the caller, or a program with no console
            setattr(sys, name, stream := Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        if isinstance(stream, io.TextIOWrapper):
            # A file or a pipe gets the same bytes on every system.
            plain = {} if stream.isatty() else {"encoding": "utf-8", "newline": "\n"}
            stream.reconfigure(errors="backslashreplace", **plain)  # type: ignore[arg-type]
    if sys.platform == "win32" and (sys.stdout.isatty() or sys.stderr.isatty()):
        import colorama

        colorama.just_fix_windows_console()  # or it would print colour codes as they are


def _drop_output() -> None:
    """Python flushes again as it exits, which must not fail a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _report_system_error(error: OSError) -> int:
    """For what no command foresees: output sent to a full disk, or a path that may not even be looked at."""
    from asset_studio.cli.output import warn_error

    try:
        sys.stdout.flush()
    except OSError:
        _drop_output()
    place = f"{error.filename}: " if error.filename else ""
    with contextlib.suppress(OSError):
        warn_error(f"{place}{(error.strerror or str(error)).lower()}.")
    return BAD_USAGE


def _run(arguments: list[str]) -> int:
    from asset_studio.cli.output import warn_error
    from asset_studio.core.errors import AssetError

    command = arguments.pop(0) if arguments and arguments[0] in COMMANDS else None
    parser, module = parser_for(command)
    try:
        if command is None and arguments:
            _refuse_misspelt_command(arguments[0])
        status: int = module.run(_parse(parser, arguments))
    except AssetError as error:
        warn_error(error)
        return BAD_USAGE
    return status


def _refuse_misspelt_command(word: str) -> None:
    if not word.isalpha() or os.path.lexists(word):
        return
    from asset_studio.core.errors import AssetError
    from asset_studio.core.near_names import did_you_mean

    if remedy := did_you_mean(word, COMMANDS):
        raise AssetError("missing", "it is neither a folder nor a command", remedy, word)


def _parse(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    args, unknown = parser.parse_known_args(arguments)
    if not unknown:
        return args
    # Flags between two names, as in `fix game --lossy Fox`, need argparse's second way of parsing.
    try:
        return parser.parse_intermixed_args(arguments)
    except TypeError:  # which a command that has subcommands cannot use
        return parser.parse_args(arguments)
