"""These are the names that SCI Companion and Sierra give to numbers, with one table for each topic."""

from string import ascii_letters, digits

from sci0.formats import keys
from sci0.formats.window import ACTIVE, EXIT, SELECTED, ControlType
from sci0.graphics.lighting import TIMES_OF_DAY
from sci0.graphics.palette_rules import RULE_SETS
from sci0.graphics.planes import COLOUR_NAMES, CONTROL_BIT, PRIORITY_BIT, VISUAL_BIT, control_name
from sci0.kernel import events, motion, sprite, text, transitions, windows
from sci0.kernel.controls import LIST_BOX
from sci0.kernel.display import Option

NO_TRANSITION = transitions.AT_ONCE

# fmt: off
_SIERRA_COLOURS = {
    "BLACK": 0, "BLUE": 1, "GREEN": 2, "CYAN": 3, "RED": 4, "MAGENTA": 5, "BROWN": 6, "LGREY": 7,
    "GREY": 8, "LBLUE": 9, "LGREEN": 10, "LCYAN": 11, "LRED": 12, "LMAGENTA": 13, "YELLOW": 14, "WHITE": 15,
}
_STYLES = {
    "HCENTER": 0, "VCENTER": 1, "RIGHT": 2, "LEFT": 3, "BOTTOM": 4, "TOP": 5,
    "EDGECENTER": 6, "CENTEREDGE": 7, "CHECKBOARD": 8,
}
_DIRECTIONS = {"UP": 1, "UPRIGHT": 2, "RIGHT": 3, "DOWNRIGHT": 4, "DOWN": 5, "DOWNLEFT": 6, "LEFT": 7, "UPLEFT": 8}
_SIGNS = {"PERCENT": "%", "QUESTION": "?", "MULTIPLY": "*", "ADD": "+", "SUBTRACT": "-", "DECIMAL": ".", "DIVIDE": "/"}

_TRUTH = {"FALSE": 0, "NULL": 0, "DISABLED": 0, "TRUE": 1, "ENABLED": 1}
_COLOURS = {
    "clTRANSPARENT": -1,
    **{f"cl{name.upper()}": colour for colour, name in enumerate(COLOUR_NAMES)},
    **{f"v{name}": colour for name, colour in _SIERRA_COLOURS.items()},
    **{f"p{name}": colour for name, colour in _SIERRA_COLOURS.items()},
    # Their bits in control masks
    **{control_name(colour): 1 << colour for colour in range(len(COLOUR_NAMES))},
    **{f"c{name}": 1 << colour for name, colour in _SIERRA_COLOURS.items()},
}
_PLANES = {
    "VISUAL": VISUAL_BIT, "VMAP": VISUAL_BIT, "ocVISUAL": VISUAL_BIT,
    "PRIORITY": PRIORITY_BIT, "PMAP": PRIORITY_BIT, "ocPRIORITY": PRIORITY_BIT,
    "CONTROL": CONTROL_BIT, "CMAP": CONTROL_BIT, "ocSPECIAL": CONTROL_BIT,
    "VISUAL_PRIORITY": VISUAL_BIT | PRIORITY_BIT, "VISUAL_CONTROL": VISUAL_BIT | CONTROL_BIT,
    "PRIORITY_CONTROL": PRIORITY_BIT | CONTROL_BIT, "ALL_SCREENS": VISUAL_BIT | PRIORITY_BIT | CONTROL_BIT,
}
_DRAW_PIC = {
    "dpOPEN_INSTANTLY": -1,
    **{f"dpOPEN_{name}": style for name, style in _STYLES.items()},
    **{f"dpCLOSEREOPEN_{name}": transitions.BLACKOUT + style for name, style in _STYLES.items()},
    "HSHUTTER": 0, "HWIPE": 0, "VSHUTTER": 1, "WIPELEFT": 2, "WIPERIGHT": 3, "WIPEUP": 4, "WIPEDOWN": 5,
    "IRISIN": 6, "IRISOUT": 7, "DISSOLVE": 8, "BLACKOUT": transitions.BLACKOUT,
    "dpOPEN_NO_TRANSITION": NO_TRANSITION, "PLAIN": NO_TRANSITION,
    "dpNO_CLEAR": 0, "dpCLEAR": 1,
}
_WINDOWS = {
    "nwON_TOP": -1, "nwNORMAL": 0, "stdWindow": 0,
    "nwTRANSPARENT": windows.NO_SAVE, "wNoSave": windows.NO_SAVE,
    "nwNOFRAME": windows.NO_BORDER, "wNoBorder": windows.NO_BORDER,
    "nwTRANSPARENT_NOFRAME": windows.NO_SAVE | windows.NO_BORDER,
    "nwTITLE": windows.TITLED, "wTitled": windows.TITLED, "wTitle": windows.TITLED,
    "nwNODRAW": 8, "wCustom": windows.CUSTOM,
}
_DISPLAY = {
    **Option.__members__,
    "dsCOLOUR": Option.dsCOLOR, "p_color": Option.dsCOLOR, "p_back": Option.dsBACKGROUND, "p_at": Option.dsCOORD,
    "p_mode": Option.dsALIGN, "p_style": Option.dsDISABLED, "p_font": Option.dsFONT, "p_width": Option.dsWIDTH,
    "p_save": Option.dsSAVEPIXELS, "p_restore": Option.dsRESTOREPIXELS,
    "alLEFT": text.LEFT, "alCENTER": text.CENTRE, "alRIGHT": text.RIGHT,
    "teJustLeft": text.LEFT, "teJustCenter": text.CENTRE, "teJustRight": text.RIGHT,
    "TPLAIN": 0, "TDIMMED": 1, "SYSFONT": 0, "USERFONT": 1,
}
_GRAPH = {
    "grGET_COLOURS": 2, "GDetect": 2,
    "grDRAW_LINE": 4, "GDrawLine": 4,
    "grSAVE_BOX": 7, "GSaveBits": 7,
    "grRESTORE_BOX": 8, "GRestoreBits": 8,
    "grFILL_BOX_BACKGROUND": 9, "GEraseRect": 9,
    "grFILL_BOX_FOREGROUND": 10, "GPaintRect": 10,
    "grFILL_BOX": 11, "GFillRect": 11,
    "grUPDATE_BOX": 12, "GShowBits": 12,
    "grREDRAW_BOX": 13, "GReAnimate": 13,
    "grADJUST_PRIORITY": 14, "GInitPri": 14,
    "ssUPDOWN": 1, "ssLEFTRIGHT": 2, "ssFULL_SHAKE": 3, "shakeSDown": 1, "shakeSRight": 2, "shakeSDiagonal": 3,
    "rtTOP": 0, "rtLEFT": 1, "rtBOTTOM": 2, "rtRIGHT": 3,
}
_CONTROLS = {
    "ctlBUTTON": ControlType.BUTTON, "dButton": ControlType.BUTTON,
    "ctlTEXT": ControlType.TEXT, "dText": ControlType.TEXT,
    "ctlEDIT": ControlType.EDIT, "dEdit": ControlType.EDIT,
    "ctlICON": ControlType.ICON, "dIcon": ControlType.ICON,
    "ctlSELECTOR": LIST_BOX, "dSelector": LIST_BOX,
    "dActive": ACTIVE, "dExit": EXIT, "dBold": 4, "dSelected": SELECTED,
}
_SIGNALS = {
    "stopUpdOn": sprite.STOP_UPDATE, "startUpdOn": sprite.START_UPDATE, "forceUpdOn": sprite.FORCE_UPDATE,
    "notUpd": sprite.STOPPED,  # SCI Companion has 1, which is the bit that asks for it
    "hideActor": sprite.HIDE, "actorHidden": sprite.HIDDEN,
    "fixPriOn": sprite.FIXED_PRIORITY, "viewAdded": sprite.ADD_TO_PIC, "staticView": sprite.STATIC,
    "anExtra": sprite.EXTRA, "isExtra": sprite.EXTRA, "blocked": sprite.BLOCKED,
    "fixedLoop": sprite.FIXED_LOOP, "noTurn": sprite.FIXED_LOOP,
    "fixedCel": sprite.FIXED_CEL, "skipCheck": sprite.FIXED_CEL,
    "ignrHrz": sprite.IGNORE_HORIZON, "ignoreHorizon": sprite.IGNORE_HORIZON,
    "ignrAct": sprite.IGNORE_ACTORS, "ignAct": sprite.IGNORE_ACTORS,
    "delObj": sprite.DELETE & 0xFFFF,
}
_ROOMS = {
    "loopE": motion.LOOP_EAST, "loopW": motion.LOOP_WEST, "loopS": motion.LOOP_SOUTH, "loopN": motion.LOOP_NORTH,
    "cdBACKWARD": -1, "cdNONE": 0, "cdFORWARD": 1,
    "USE_RECT": 0, "USE_POINT": 1, "origin": 1,
    "EDGE_NONE": 0, "EDGE_TOP": 1, "EDGE_RIGHT": 2, "EDGE_BOTTOM": 3, "EDGE_LEFT": 4,
    "NORTH": 1, "EAST": 2, "SOUTH": 3, "WEST": 4,
    "CENTER": 0, **_DIRECTIONS,
    "DOOR_NULL": 0, "DOOR_CUED": 1, "DOOR_OPEN": 2, "DOOR_CLOSED": 3,
}
_EVENTS = {
    "evNULL": events.NULL, "evMOUSEBUTTON": events.MOUSE_DOWN, "evMOUSERELEASE": events.MOUSE_UP,
    "evKEYBOARD": events.KEY_DOWN, "evKEYUP": 0x08, "evMENUSTART": 0x10, "evMENUHIT": 0x20,
    "evJOYSTICK": events.DIRECTION, "evSAID": events.SPEECH, "evJOYDOWN": events.JOYSTICK_DOWN, "evJOYUP": 0x200,
    "evMOUSE": events.MOUSE_DOWN | events.MOUSE_UP, "evMOUSEKEYBOARD": events.MOUSE_DOWN | events.KEY_DOWN,
    "evALL_EVENTS": events.ANY, "evPEEK": events.PEEK, "evNOJOYSTICK": events.PEEK,
    "emRIGHT_SHIFT": keys.RIGHT_SHIFT, "emLEFT_SHIFT": keys.LEFT_SHIFT, "emSHIFT": keys.SHIFT,
    "emCTRL": keys.CTRL, "emALT": keys.ALT, "emLEFT_BUTTON": 1, "emRIGHT_BUTTON": 3,
    "emSCR_LOCK": 0x10, "emNUM_LOCK": 0x20, "emCAPS_LOCK": 0x40, "emINSERT": 0x80,
    "JOY_NULL": 0, **{f"JOY_{name}": direction for name, direction in _DIRECTIONS.items()}, "jsCALL_DRIVER": 12,
    "HAND_CURSOR": 997, "SNAIL_CURSOR": 998, "ARROW_CURSOR": 999, "SET_CURSOR_VISIBLE": 1,
}
_SYSTEM = {
    "rsVIEW": 0x80, "rsPIC": 0x81, "rsSCRIPT": 0x82, "rsTEXT": 0x83, "rsSOUND": 0x84, "rsMEMORY": 0x85,
    "rsVOCAB": 0x86, "rsFONT": 0x87, "rsCURSOR": 0x88, "rsPATCH": 0x89,
    "smMENU_NOSAID": 32, "smMENU_SAID": 109, "smMENU_TEXT": 110, "smMENU_SHORTCUTKEY": 111, "smMENU_ENABLE": 112,
    "smMENU_113": 113,
    "sndINIT": 0, "sndPLAY": 1, "sndNOP": 2, "sndDISPOSE": 3, "sndSET_SOUND": 4, "sndSTOP": 5, "sndPAUSE": 6,
    "sndRESUME": 7, "sndVOLUME": 8, "sndUPDATE": 9, "sndFADE": 10, "sndCHECK_DRIVER": 11, "sndSTOP_ALL": 12,
    "ssSTOPPED": 0, "ssINITIALIZED": 1, "ssPAUSED": 3,
    "fOPENFAIL": 0, "fOPENCREATE": 1, "fCREATE": 2,
    "gtTIME_ELAPSED": 0, "gtTIME_OF_DAY": 1,
    "miFREEHEAP": 0, "miLARGESTPTR": 1, "miLARGESTHUNK": 2, "miFREEHUNK": 3,
    "diGET_DEVICE": 0, "diGET_CURRENT_DEVICE": 1, "diPATHS_EQUAL": 2, "diIS_FLOPPY": 3,
    "STRING_LESSTHAN": -1, "STRINGS_EQUAL": 0, "STRING_GREATER": 1,
}
_KEYS = {
    # SCI Companion has KEY_PAGEUP and KEY_PAGEDOWN the wrong way round.
    **{f"KEY_{name.upper().replace('+', '_')}": code for name, code in keys.KEYS.items()},
    "ESC": keys.Key.ESCAPE, "ENTER": keys.Key.ENTER, "TAB": keys.Key.TAB, "SPACEBAR": keys.Key.SPACE,
    "BACKSPACE": keys.Key.BACKSPACE, "KEY_BACK": keys.Key.BACKSPACE, "KEY_SHIFTTAB": keys.Key.SHIFT_TAB,
    "UPARROW": keys.Key.UP, "DOWNARROW": keys.Key.DOWN, "LEFTARROW": keys.Key.LEFT, "RIGHTARROW": keys.Key.RIGHT,
    **{f"KEY_{character}": ord(character) for character in ascii_letters + digits},
    **{f"KEY_ALT_{character}": code for character, code in keys.ALT_KEYS.items()},
    **{f"KEY_F{number}": code for number, code in keys.FUNCTION_KEYS.items()},
    **{f"KEY_NUMPAD{digit}": code for digit, code in enumerate(keys.KEYPAD)},
    **{f"KEY_{name}": ord(sign) for name, sign in _SIGNS.items()},
    # Windows' own codes, which SCI Companion lists although no SCI0 keyboard sends them for these keys
    "KEY_CLEAR": 0x0C, "KEY_SHIFT": 0x10, "KEY_CONTROL": 0x11, "KEY_MENU": 0x12, "KEY_PAUSE": 0x13, "KEY_CAPITAL": 0x14,
    "KEY_PRIOR": 0x21, "KEY_NEXT": 0x22, "KEY_SELECT": 0x29, "KEY_PRINT": 0x2A, "KEY_EXECUTE": 0x2B,
    "KEY_SNAPSHOT": 0x2C, "KEY_HELP": 0x2F, "KEY_SEPARATOR": 0x2F,
}
_TOPICS = (
    _TRUTH, _COLOURS, _PLANES, _DRAW_PIC, _WINDOWS, _DISPLAY, _GRAPH, _CONTROLS, _SIGNALS, _ROOMS, _EVENTS, _SYSTEM,
    _KEYS,
)
# fmt: on

CONSTANTS: dict[str, int | str] = {
    **{name: name for name in RULE_SETS},
    **TIMES_OF_DAY,
    **{name: int(number) for topic in _TOPICS for name, number in topic.items()},  # a scene never sees an enum
}
