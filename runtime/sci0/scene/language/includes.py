"""This module puts the scenes that a scene includes in their places."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from zlib import crc32

from sci0.errors import Sci0Error, suggest
from sci0.files import read_text
from sci0.formats.source import quote
from sci0.language.reader import ARRAY, MAX_SCENE_BYTES, Form, Group, Literal, Name, SceneError, Source, groups_in, read

SCENE_SUFFIX = ".scene"
_DECLARATIONS = ("define", "procedure", "instance")
_MOST_INCLUDES = 1000  # in one scene; a chain of scenes that each include the next twice would grow too fast


def read_with_includes(source: Source, file: Path | None) -> list[Form]:
    """This function returns a scene's forms, with those of its included scenes in their places.

    Each included text is added to `source`, so that an error can be given its file and line.
    """
    forms = read(source)
    if _has_own("include", forms):
        return forms
    return list(_Includer(source, file).expand(forms, [file] if file else []))


def included_files(scene: Path) -> set[Path]:
    """This function returns the files that a scene includes, as far as they can be found.

    Any mistake in them is reported when the scene is played.
    """
    source, _ = _skim(scene, "include")
    return {Path(included.name).resolve() for _, included in source.included}


def starts_a_game(scene: Path) -> bool:
    """This function says whether a scene, or one that it includes, calls the built-in StartGame."""
    _, forms = _skim(scene, "include", "startgame")
    return any(group.head == "startgame" for group in groups_in(forms)) and not _has_own("startgame", forms)


def _has_own(procedure: str, forms: list[Form]) -> bool:
    """This function says whether a scene has its own procedure of a name, which is given in lower case."""
    headers = (form.items[1:2] for form in forms if isinstance(form, Group) and form.head == "procedure")
    return any(group.head == procedure for header in headers for group in groups_in(header))


def _skim(scene: Path, *words: str) -> tuple[Source, list[Form]]:
    """This function reads a scene's forms without reporting errors.

    To save time, it gives no forms if the text has none of the `words` that the caller is looking for.
    """
    source = Source(str(scene), "")
    with suppress(Sci0Error):
        text = read_text(scene, MAX_SCENE_BYTES) if scene.is_file() else ""  # a pipe can be read only once
        if any(word in text.lower() for word in words):
            source = Source(str(scene), text)
            return source, read_with_includes(source, scene)
    return source, []


def flattened(scene: Path) -> str:
    """This function returns a scene and those that it includes as one text, to which more lines can be added."""

    def written(form: Form) -> str:
        if isinstance(form, Literal) and isinstance(form.value, str):
            return quote(form.value)
        if not isinstance(form, Group):
            return form.text if isinstance(form, Name) else str(form.value)
        if form.head == ARRAY:
            return f"[{' '.join(map(written, form.items[1:]))}]"
        return f"({' '.join(map(written, form.items))})"

    text = read_text(scene, MAX_SCENE_BYTES)
    forms = read_with_includes(Source(str(scene), text), scene)
    return "\n".join(map(written, _confine_returns(forms, f"copied-scene-{crc32(text.encode())}", 0)))


def _confine_returns(forms: list[Form], name: str, at: int) -> list[Form]:
    """This function makes a (return) end only the included scene that it is in.

    If the forms have one, they become a procedure called `name`, followed by a call of that procedure.
    """
    if not _has_return(forms):
        return forms
    call = Group([Name(name, at)], at)
    steps = [form for form in forms if isinstance(form, Group)]
    strays = [form for form in forms if not isinstance(form, Group)]  # the compiler reports these
    return [*strays, Group([Name("procedure", at), call, *steps], at), call]


def _has_return(forms: list[Form]) -> bool:
    """This function says whether the forms have a (return) outside any procedure or method."""
    steps = (form for form in forms if isinstance(form, Group) and form.head not in _DECLARATIONS)
    return any(step.head == "return" or _has_return(step.items) for step in steps)


def names_a_header(form: Group) -> bool:
    """This function says whether an include names a header, which is a .sh file.

    An include of a .sh file shows that the text is probably a game's script, and not a scene.
    """
    match form.items:
        case [_, Name(name) | Literal(str(name))]:
            return name.lower().endswith(".sh")
    return False


class _Includer:
    """An _Includer expands one scene's includes, which may reach only the scene's folder and those below."""

    def __init__(self, source: Source, file: Path | None) -> None:
        self.source = source
        self.root = file.parent if file else None
        self.seen: set[Path] = set()

    def expand(self, forms: list[Form], within: list[Path]) -> Iterator[Form]:
        """This method yields the forms with each include replaced. `within` is the chain of files that led to them."""
        for form in forms:
            if not (isinstance(form, Group) and form.head == "include") or names_a_header(form):
                yield form
                continue
            try:
                path = self._find(form, within)
                text = read_text(path, MAX_SCENE_BYTES)
            except Sci0Error as error:
                raise SceneError(str(error), self.source, form.at) from None
            included = Source(str(path), text)
            start = self.source.include(included)
            if start + len(text) > MAX_SCENE_BYTES or len(self.source.included) > _MOST_INCLUDES:
                limits = f"{MAX_SCENE_BYTES:,} characters and {_MOST_INCLUDES:,} includes"
                raise SceneError(
                    f"with what it includes, the scene is over the limit of {limits}", self.source, form.at
                )
            steps = read(included, start)
            if path.resolve() in self.seen:  # its steps run again, but its names are declared already
                steps = [step for step in steps if not (isinstance(step, Group) and step.head in _DECLARATIONS)]
            self.seen.add(path.resolve())
            name = f"included-scene-{start}"
            yield from _confine_returns(list(self.expand(steps, [*within, path])), name, form.at)

    def _find(self, form: Group, within: list[Path]) -> Path:
        match form.items:
            case [_, Name(name) | Literal(str(name))] if name.strip() and name.isprintable():
                pass
            case _:
                raise Sci0Error('write (include "opening.scene"), with / between folders')
        if self.root is None:
            raise Sci0Error("this scene is not in a file, so it has no folder to include from")
        path = find_file(name, within[-1].parent, self.root, SCENE_SUFFIX)
        if path.resolve() in [file.resolve() for file in within]:
            raise Sci0Error(f"{path.name} includes itself: {' > '.join(file.name for file in [*within, path])}")
        return path


def find_file(name: str, folder: Path, root: Path, suffix: str = "") -> Path:
    """This function finds a file that a scene names. The name starts from `folder`, and must not lead out of `root`.

    As on Windows, either slash will do and letter case does not matter. The suffix may be left off.
    """
    written = PureWindowsPath(name)
    outside = Sci0Error(f"{name} lies outside the scene's folder; move it there, or into a folder below")
    if "\0" in name or written.anchor or not folder.joinpath(*written.parts).resolve().is_relative_to(root.resolve()):
        raise outside
    path = folder
    for index, part in enumerate(written.parts, 1):
        lacks_suffix = index == len(written.parts) and not part.lower().endswith(suffix)
        path = _entry(path, part + suffix if lacks_suffix else part)
    if not path.resolve().is_relative_to(root.resolve()):
        raise outside
    if not path.is_file():
        raise Sci0Error(f"{name} is not a file")
    return path


def _entry(folder: Path, wanted: str) -> Path:
    """This function returns the file or folder of a name, in any letter case."""
    try:
        names = sorted(entry.name for entry in folder.iterdir())
    except OSError as error:
        raise Sci0Error(f"{folder}: {error.strerror}") from None
    found = [wanted] if wanted in (*names, "..") else [other for other in names if other.lower() == wanted.lower()]
    if len(found) > 1:
        raise Sci0Error(f"{wanted} could mean {' or '.join(found)}; write it in the right letter case")
    if not found:
        raise Sci0Error(f"there is no {folder / wanted}{suggest(wanted, names)}")
    return folder / found[0]
