"""These are the names that a scene has for numbers: SCI Companion's, and Sierra's own, with a table for each topic."""

from sci0.formats import keys
from sci0.formats.window import ACTIVE, EXIT, SELECTED, ControlType
from sci0.graphics.lighting import TIMES_OF_DAY
from sci0.graphics.palette_rules import RULE_SETS
from sci0.graphics.planes import CONTROL_BIT, PRIORITY_BIT, VISUAL_BIT
from sci0.kernel import motion, sprite, text, transitions, windows
from sci0.kernel.controls import LIST_BOX
from sci0.kernel.display import Option
from sci0.language.sci_header import SCI_SH

NO_TRANSITION = transitions.AT_ONCE

# fmt: off
_SIERRA_COLOURS = {
    "BLACK": 0, "BLUE": 1, "GREEN": 2, "CYAN": 3, "RED": 4, "MAGENTA": 5, "BROWN": 6, "LGREY": 7,
    "GREY": 8, "LBLUE": 9, "LGREEN": 10, "LCYAN": 11, "LRED": 12, "LMAGENTA": 13, "YELLOW": 14, "WHITE": 15,
}
_COLOURS = {
    **{f"v{name}": colour for name, colour in _SIERRA_COLOURS.items()},
    **{f"p{name}": colour for name, colour in _SIERRA_COLOURS.items()},
    **{f"c{name}": 1 << colour for name, colour in _SIERRA_COLOURS.items()},  # their bits in control masks
}
_PLANES = {"VMAP": VISUAL_BIT, "PMAP": PRIORITY_BIT, "CMAP": CONTROL_BIT}
_DRAW_PIC = {
    "HSHUTTER": 0, "HWIPE": 0, "VSHUTTER": 1, "WIPELEFT": 2, "WIPERIGHT": 3, "WIPEUP": 4, "WIPEDOWN": 5,
    "IRISIN": 6, "IRISOUT": 7, "DISSOLVE": 8, "BLACKOUT": transitions.BLACKOUT, "PLAIN": NO_TRANSITION,
}
_WINDOWS = {
    "stdWindow": 0, "wNoSave": windows.NO_SAVE, "wNoBorder": windows.NO_BORDER,
    "wTitled": windows.TITLED, "wTitle": windows.TITLED, "wCustom": windows.CUSTOM,
}
_DISPLAY = {
    "p_color": Option.dsCOLOR, "p_back": Option.dsBACKGROUND, "p_at": Option.dsCOORD,
    "p_mode": Option.dsALIGN, "p_style": Option.dsDISABLED, "p_font": Option.dsFONT, "p_width": Option.dsWIDTH,
    "p_save": Option.dsSAVEPIXELS, "p_restore": Option.dsRESTOREPIXELS, "p_noshow": Option.p_noshow,
    "teJustLeft": text.LEFT, "teJustCenter": text.CENTRE, "teJustRight": text.RIGHT,
    "TPLAIN": 0, "TDIMMED": 1, "SYSFONT": 0, "USERFONT": 1,
}
_GRAPH = {
    "GDetect": 2, "GDrawLine": 4, "GSaveBits": 7, "GRestoreBits": 8, "GEraseRect": 9, "GPaintRect": 10,
    "GFillRect": 11, "GShowBits": 12, "GReAnimate": 13, "GInitPri": 14,
    "shakeSDown": 1, "shakeSRight": 2, "shakeSDiagonal": 3,
}
_CONTROLS = {
    "dButton": ControlType.BUTTON, "dText": ControlType.TEXT, "dEdit": ControlType.EDIT, "dIcon": ControlType.ICON,
    "dSelector": LIST_BOX,
    "dActive": ACTIVE, "dExit": EXIT, "dBold": 4, "dSelected": SELECTED,
}
_SIGNALS = {
    "stopUpdOn": sprite.STOP_UPDATE, "startUpdOn": sprite.START_UPDATE, "forceUpdOn": sprite.FORCE_UPDATE,
    "notUpd": sprite.STOPPED,  # SCI Companion has 1, which is the bit that asks for it.
    "hideActor": sprite.HIDE, "actorHidden": sprite.HIDDEN, "viewAdded": sprite.ADD_TO_PIC, "staticView": sprite.STATIC,
    "anExtra": sprite.EXTRA, "blocked": sprite.BLOCKED, "fixedLoop": sprite.FIXED_LOOP, "fixedCel": sprite.FIXED_CEL,
    "ignrHrz": sprite.IGNORE_HORIZON, "ignrAct": sprite.IGNORE_ACTORS, "delObj": sprite.DELETE & 0xFFFF,
}
_ROOMS = {
    "loopE": motion.LOOP_EAST, "loopW": motion.LOOP_WEST, "loopS": motion.LOOP_SOUTH, "loopN": motion.LOOP_NORTH,
    "origin": 1, "NORTH": 1, "EAST": 2, "SOUTH": 3, "WEST": 4,
}
_CURSORS = {"HAND_CURSOR": 997, "SNAIL_CURSOR": 998, "ARROW_CURSOR": 999}
_KEYS = {
    # These also correct KEY_PAGEUP and KEY_PAGEDOWN, which SCI Companion has the wrong way round.
    **{f"KEY_{name.upper().replace('+', '_')}": code for name, code in keys.KEYS.items()},
    "ESC": keys.KeyCode.ESCAPE, "ENTER": keys.KeyCode.ENTER, "TAB": keys.KeyCode.TAB, "SPACEBAR": keys.KeyCode.SPACE,
    "BACKSPACE": keys.KeyCode.BACKSPACE,
    "UPARROW": keys.KeyCode.UP, "DOWNARROW": keys.KeyCode.DOWN,
    "LEFTARROW": keys.KeyCode.LEFT, "RIGHTARROW": keys.KeyCode.RIGHT,
}
_TOPICS = (
    SCI_SH, _COLOURS, _PLANES, _DRAW_PIC, _WINDOWS, _DISPLAY, _GRAPH, _CONTROLS, _SIGNALS, _ROOMS, _CURSORS, _KEYS,
)
# fmt: on

CONSTANTS: dict[str, int | str] = {
    **{name: name for name in RULE_SETS},
    **TIMES_OF_DAY,
    **{name: int(number) for topic in _TOPICS for name, number in topic.items()},  # A scene never sees an enum.
}
