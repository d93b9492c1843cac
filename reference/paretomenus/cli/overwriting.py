"""No command replaces a file that it did not write without `--force`, and none replaces its input.

A name or a heading cannot tell our table from a paper that quotes it, nor show an edit. So each
command notes the SHA-256 digest of what it writes, in a hidden list beside the file.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import wraps
from hashlib import file_digest, sha256
from os import fsencode
from pathlib import Path

import click

from paretomenus.support.errors import InputError
from paretomenus.support.files import before_replacing, require_writable

FILES = ("output", "optimizer_output", "plot", "page")
"""The parameters that name a file to write, in any command."""
FOLDERS = ("save", "folder", "smt")
"""Those that name a folder to write into: `check --save`, and `verify --report` and `--smt`."""
WRITTEN = ".paretomenus-written"
WRITES_GAMES = "convert"
"""A game may be the user's only copy, so this command notes nothing, and always needs `--force`."""
RESUMED = "sweep", "output"
"""A sweep extends its table, which `sweeps.journal` knows by its rows."""


def sparing_files(command: click.Command) -> click.Command:
    """The command, made to refuse before it starts its work, and again just before it writes."""
    callback = command.callback
    if not callback or not any(each.name in FILES + FOLDERS for each in command.params):
        return command
    force_help = "Replace a file even if it is not as this command left it."
    command.params.append(click.Option(["--force"], is_flag=True, help=force_help))

    @wraps(callback)
    def checked(force: bool, **given: object) -> object:
        for output in _outputs(given):
            reserve(output)
        token = before_replacing.set(_note)
        try:
            return callback(**given)
        finally:
            before_replacing.reset(token)

    command.callback = checked
    return command


def reserve(output: str) -> None:
    """Refuse a file that may not be replaced. A command calls this for a name that it chooses."""
    _require_no_input(output)
    _require_ours(output)
    _reserved()[Path(output).resolve()] = output


def is_forced() -> bool:
    return bool(click.get_current_context().params["force"])


def _outputs(given: Mapping[str, object]) -> Iterator[str]:
    command = click.get_current_context().command.name
    yield from (str(given[key]) for key in FILES if given.get(key) and (command, key) != RESUMED)
    for key in FOLDERS:
        if folder := str(given.get(key) or ""):
            nearest = next(filter(Path.exists, (Path(folder), *Path(folder).parents)))
            if not nearest.is_dir():
                raise InputError(f"{folder}: cannot be made a folder: {nearest} is a file")
            for name in _names_in(key):
                require_writable(nearest / name)
                yield str(Path(folder, name))


def _names_in(folder_key: str) -> list[str]:
    if folder_key == "folder":
        from paretomenus_properties.record import JSON_NAME, TABLE_NAME

        return [JSON_NAME, TABLE_NAME]
    if folder_key == "smt":
        from paretomenus.statements.spec import find
        from paretomenus_properties.verification import proofs_by_script

        chosen = find(click.get_current_context().params["ids"])
        return [name for entry in chosen for name in proofs_by_script(entry.id)]
    from paretomenus.checks.measures import CLAIMS
    from paretomenus.checks.witness import PROTOCOL

    return [f"{claim}.json" for claim in (PROTOCOL, *CLAIMS)]


def _reserved() -> dict[Path, str]:
    """The files that the running command may write, each with its name as the user gave it."""
    files: dict[Path, str] = click.get_current_context().meta.setdefault(__name__, {})
    return files


def _require_no_input(output: str) -> None:
    """Files are compared and not names, since links and letter case give a file several."""
    given = click.get_current_context().params
    words = (word for key, word in given.items() if key not in FILES and isinstance(word, str))
    for word in words:
        for path in word, word.rpartition(":")[0] or word:  # A learner is FILE.py:NAME.
            with suppress(OSError):
                if Path(path).samefile(output):
                    raise InputError(f"{output}: this command reads that file; choose another name")


def _require_ours(output: str) -> None:
    target = Path(output).resolve()
    if is_forced() or not target.is_file():  # Nothing but a plain file is ever replaced.
        return
    if click.get_current_context().command.name == WRITES_GAMES:
        raise InputError(f"{output}: it exists; --force replaces it")
    with suppress(OSError), target.open("rb") as file:
        line = _line(target, file_digest(file, "sha256").hexdigest())
        if line in target.with_name(WRITTEN).read_bytes():
            return
    cause = "this command did not write it, or it has changed since"
    raise InputError(f"{output}: {cause}; --force replaces it")


def _note(target: Path, content: bytes) -> None:
    if target in _reserved():
        _require_ours(_reserved()[target])  # The user may have saved it during the work.
        if click.get_current_context().command.name != WRITES_GAMES:
            # If the note is lost, the next run asks for `--force`, and no harm is done.
            with suppress(OSError), target.with_name(WRITTEN).open("ab") as notes:
                notes.write(_line(target, sha256(content).hexdigest()))


def _line(target: Path, digest: str) -> bytes:
    return fsencode(f"{digest} {click.get_current_context().command.name} {target.name}\n")
