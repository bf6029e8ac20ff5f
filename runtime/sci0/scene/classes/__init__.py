"""These are the classes that scenes can name, and the objects that every scene starts with."""

from functools import cache

from sci0.scene.classes.actor import Actor
from sci0.scene.classes.behaviours import BegLoop, CycleTo, EndLoop, Forward, MoveTo, Reverse, Walk
from sci0.scene.classes.cast import Cast
from sci0.scene.classes.dialog import PrintDialog
from sci0.scene.classes.items import DButton, DEdit, DIcon, DText, SysWindow
from sci0.scene.classes.props import Prop, View
from sci0.scene.objects import NO_HORIZON, Room, SceneObject, members
from sci0.scene.stage import Stage

CLASSES: dict[str, type[SceneObject]] = {
    "View": View,
    "Prop": Prop,
    "Actor": Actor,
    "Room": Room,
    "SysWindow": SysWindow,
    "DText": DText,
    "DIcon": DIcon,
    "DButton": DButton,
    "DEdit": DEdit,
    "Walk": Walk,
    "Forward": Forward,
    "Reverse": Reverse,
    "CycleTo": CycleTo,
    "EndLoop": EndLoop,
    "BegLoop": BegLoop,
    "MoveTo": MoveTo,
    "Object": SceneObject,
}
# SCI Companion uses these short names.
ALIASES = {"Act": "Actor", "Fwd": "Forward", "Rev": "Reverse", "CT": "CycleTo", "End": "EndLoop", "Beg": "BegLoop"}
ALIASES |= {"Rm": "Room", "Obj": "Object", "Window": "SysWindow"}
GLOBALS = ("cast", "curRoom", "modelessDialog", "mouseX", "mouseY", "speed", "systemWindow", "userFont")


@cache
def selectors() -> dict[str, str]:
    """This function returns each selector that any class responds to, keyed by its name in lower case."""
    kinds = (*CLASSES.values(), Cast, PrintDialog)
    return {key: member.name.rstrip(":") for kind in kinds for key, member in members(kind).items()}


def populate(stage: Stage) -> dict[str, SceneObject]:
    """This function makes a stage's class objects and its built-in objects, and returns the classes by name."""
    classes = {name: kind(stage=stage, name=name, is_class=True) for name, kind in CLASSES.items()}
    stage.variables |= {
        "cast": Cast(stage=stage, name="cast"),
        "systemWindow": classes["SysWindow"],
        "curRoom": Room(stage=stage, name="curRoom", horizon=NO_HORIZON),
    }
    return classes
