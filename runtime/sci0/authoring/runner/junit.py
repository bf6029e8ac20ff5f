"""Test results as JUnit XML."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree

if TYPE_CHECKING:
    from sci0.driver.coverage import Coverage


@dataclass
class Result:
    scene: Path
    seconds: float = 0
    failures: list[str] = field(default_factory=list)  # each may have several lines
    coverage: "dict[Path, Coverage]" = field(default_factory=dict)  # of the game that it started, if that was asked
    error: str = ""  # the report of why the scene could not be played


def _legal(text: str) -> str:
    return "".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in text)


def junit_xml(results: list[Result]) -> bytes:
    root = ElementTree.Element("testsuites")
    counts = {
        "tests": len(results),
        "failures": sum(bool(result.failures) for result in results),
        "errors": sum(bool(result.error) for result in results),
        "time": round(sum(result.seconds for result in results), 3),
    }
    suite = ElementTree.SubElement(root, "testsuite", {"name": "sci0"} | {key: str(n) for key, n in counts.items()})
    for result in results:
        names = {"classname": _legal(result.scene.parent.as_posix()), "name": _legal(result.scene.stem)}
        case = ElementTree.SubElement(suite, "testcase", names, time=f"{result.seconds:.3f}")
        if problems := [result.error.removeprefix("sci0: ")] if result.error else result.failures:
            message = _legal(problems[0].partition("\n")[0])
            element = ElementTree.SubElement(case, "error" if result.error else "failure", message=message)
            element.text = _legal("\n".join(problems))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))
