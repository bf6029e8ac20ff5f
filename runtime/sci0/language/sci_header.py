"""These are the names that SCI Companion's `sci.sh` and `keys.sh` give to numbers, for SCI0.

The two headers lie in SCI Companion's own folder and not in a game's, so the compiler has to know their names. The
numbers are SCI Companion's even where those are mistaken, because a source must compile to the same bytes in both.
"""

from string import ascii_letters, digits

from sci0.formats import keys
from sci0.formats.window import ControlType
from sci0.graphics.planes import COLOUR_NAMES, CONTROL_BIT, PRIORITY_BIT, VISUAL_BIT, control_name

_BLACKOUT = 9  # DrawPic's styles from here on first close the screen to black

# fmt: off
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
    **{control_name(colour): 1 << colour for colour in range(len(COLOUR_NAMES))},  # their bits in control masks
}
_PLANES = {
    "VISUAL": VISUAL_BIT, "PRIORITY": PRIORITY_BIT, "CONTROL": CONTROL_BIT,
    "ocVISUAL": VISUAL_BIT, "ocPRIORITY": PRIORITY_BIT, "ocSPECIAL": CONTROL_BIT,
    "VISUAL_PRIORITY": VISUAL_BIT | PRIORITY_BIT, "VISUAL_CONTROL": VISUAL_BIT | CONTROL_BIT,
    "PRIORITY_CONTROL": PRIORITY_BIT | CONTROL_BIT, "ALL_SCREENS": VISUAL_BIT | PRIORITY_BIT | CONTROL_BIT,
}
_DRAW_PIC = {
    "dpOPEN_INSTANTLY": -1, "dpOPEN_NO_TRANSITION": 100,
    **{f"dpOPEN_{name}": style for name, style in _STYLES.items()},
    **{f"dpCLOSEREOPEN_{name}": _BLACKOUT + style for name, style in _STYLES.items()},
    "dpNO_CLEAR": 0, "dpCLEAR": 1,
}
_WINDOWS = {
    "nwON_TOP": -1, "nwNORMAL": 0, "nwTRANSPARENT": 1, "nwNOFRAME": 2, "nwTRANSPARENT_NOFRAME": 3, "nwTITLE": 4,
    "nwNODRAW": 8,
}
_DISPLAY = {
    "dsCOORD": 100, "dsALIGN": 101, "dsCOLOR": 102, "dsCOLOUR": 102, "dsBACKGROUND": 103, "dsDISABLED": 104,
    "dsFONT": 105, "dsWIDTH": 106, "dsSAVEPIXELS": 107, "dsRESTOREPIXELS": 108,
    "alLEFT": 0, "alCENTER": 1, "alRIGHT": -1,
}
_GRAPH = {
    "grGET_COLOURS": 2, "grDRAW_LINE": 4, "grSAVE_BOX": 7, "grRESTORE_BOX": 8, "grFILL_BOX_BACKGROUND": 9,
    "grFILL_BOX_FOREGROUND": 10, "grFILL_BOX": 11, "grUPDATE_BOX": 12, "grREDRAW_BOX": 13, "grADJUST_PRIORITY": 14,
    "ssUPDOWN": 1, "ssLEFTRIGHT": 2, "ssFULL_SHAKE": 3,
    "rtTOP": 0, "rtLEFT": 1, "rtBOTTOM": 2, "rtRIGHT": 3,
}
_CONTROLS = {
    "ctlBUTTON": ControlType.BUTTON, "ctlTEXT": ControlType.TEXT, "ctlEDIT": ControlType.EDIT,
    "ctlICON": ControlType.ICON, "ctlSELECTOR": 6,
}
_SIGNALS = {
    "notUpd": 0x0001,  # This is really the bit that asks for a stop. The bit of a view that has stopped is 4.
    "fixPriOn": 0x0010, "isExtra": 0x0200, "noTurn": 0x0800, "skipCheck": 0x1000, "ignoreHorizon": 0x2000,
    "ignAct": 0x4000,
}
_ROOMS = {
    "cdBACKWARD": -1, "cdNONE": 0, "cdFORWARD": 1,
    "USE_RECT": 0, "USE_POINT": 1,
    "EDGE_NONE": 0, "EDGE_TOP": 1, "EDGE_RIGHT": 2, "EDGE_BOTTOM": 3, "EDGE_LEFT": 4,
    "CENTER": 0, **_DIRECTIONS,
    "DOOR_NULL": 0, "DOOR_CUED": 1, "DOOR_OPEN": 2, "DOOR_CLOSED": 3,
}
_EVENTS = {
    "evNULL": 0, "evMOUSEBUTTON": 0x01, "evMOUSERELEASE": 0x02, "evKEYBOARD": 0x04, "evKEYUP": 0x08,
    "evMENUSTART": 0x10, "evMENUHIT": 0x20, "evJOYSTICK": 0x40, "evSAID": 0x80, "evJOYDOWN": 0x100, "evJOYUP": 0x200,
    "evMOUSE": 0x03, "evMOUSEKEYBOARD": 0x05, "evALL_EVENTS": 0x7FFF, "evPEEK": 0x8000, "evNOJOYSTICK": 0x8000,
    "emRIGHT_SHIFT": keys.RIGHT_SHIFT, "emLEFT_SHIFT": keys.LEFT_SHIFT, "emSHIFT": keys.SHIFT,
    "emCTRL": keys.CTRL, "emALT": keys.ALT, "emLEFT_BUTTON": 1, "emRIGHT_BUTTON": 3,
    "emSCR_LOCK": 0x10, "emNUM_LOCK": 0x20, "emCAPS_LOCK": 0x40, "emINSERT": 0x80,
    "JOY_NULL": 0, **{f"JOY_{name}": direction for name, direction in _DIRECTIONS.items()}, "jsCALL_DRIVER": 12,
    "SET_CURSOR_VISIBLE": 1,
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
_UNNAMED_KEYS = ("backspace", "enter", "shift+tab", "centre")  # SCI Companion has other names for these, or none
_KEYS = {
    **{f"KEY_{name.upper()}": code for name, code in keys.KEYS.items() if name not in _UNNAMED_KEYS},
    "KEY_BACK": keys.KeyCode.BACKSPACE, "KEY_SHIFTTAB": keys.KeyCode.SHIFT_TAB,
    "KEY_PAGEUP": keys.KEYS["pagedown"], "KEY_PAGEDOWN": keys.KEYS["pageup"],  # SCI Companion has them swapped.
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

KEYS_SH = {name: int(number) for name, number in _KEYS.items()}
SCI_SH = {name: int(number) for topic in _TOPICS for name, number in topic.items()}  # It includes keys.sh.
