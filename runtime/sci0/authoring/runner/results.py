"""This module holds the result of each scene, and writes the results as JUnit XML."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree

if TYPE_CHECKING:
    from sci0.driver.coverage import Coverage


@dataclass
class SceneResult:
    """This is the outcome of testing one scene.

    It has `failures` if the scene was played and the test did not hold, and an `error` if the scene could not be
    played.
    """

    scene: Path
    seconds: float = 0
    failures: list[str] = field(default_factory=list)  # each may have several lines
    error: str = ""  # as the command line prints it
    coverage: "dict[Path, Coverage]" = field(default_factory=dict)  # by the folder of the game that the scene started


def junit_xml(results: list[SceneResult]) -> bytes:
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root,
        "testsuite",
        name="sci0",
        tests=str(len(results)),
        failures=str(sum(bool(result.failures) for result in results)),
        errors=str(sum(bool(result.error) for result in results)),
        time=str(round(sum(result.seconds for result in results), 3)),
    )
    for result in results:
        case = ElementTree.SubElement(
            suite,
            "testcase",
            classname=_legal_in_xml(result.scene.parent.as_posix()),
            name=_legal_in_xml(result.scene.stem),
            time=f"{result.seconds:.3f}",
        )
        problems = [result.error.removeprefix("sci0: ")] if result.error else result.failures
        if problems:
            first_line = _legal_in_xml(problems[0].partition("\n")[0])
            element = ElementTree.SubElement(case, "error" if result.error else "failure", message=first_line)
            element.text = _legal_in_xml("\n".join(problems))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def _legal_in_xml(text: str) -> str:
    return "".join(character if character.isprintable() or character == "\n" else "?" for character in text)
