"""The names that SCI Companion and Sierra gave to numbers."""

from string import ascii_letters, digits

from sci0.graphics.lighting import TIMES_OF_DAY
from sci0.graphics.planes import COLOUR_NAMES
from sci0.kernel.keys import ALT_KEYS, FUNCTION_KEYS, KEYPAD, KEYS


def _counting(names: str, start: int = 0) -> dict[str, int]:
    """Consecutive numbers. A slash joins the names of one number."""
    return {name: value for value, spellings in enumerate(names.split(), start) for name in spellings.split("/")}


def _bits(names: str) -> dict[str, int]:
    return {name: 1 << bit for name, bit in _counting(names).items()}


def _each(prefix: str, names: str) -> str:
    return " ".join(prefix + name for name in names.split())


_COMPANION_COLOURS = " ".join(COLOUR_NAMES).upper()
_SIERRA_COLOURS = "BLACK BLUE GREEN CYAN RED MAGENTA BROWN LGREY GREY LBLUE LGREEN LCYAN LRED LMAGENTA YELLOW WHITE"
_STYLES = "HCENTER VCENTER RIGHT LEFT BOTTOM TOP EDGECENTER CENTEREDGE CHECKBOARD"
_DIRECTIONS = "UP UPRIGHT RIGHT DOWNRIGHT DOWN DOWNLEFT LEFT UPLEFT"
_SIGNS = {"PERCENT": "%", "QUESTION": "?", "MULTIPLY": "*", "ADD": "+", "SUBTRACT": "-", "DECIMAL": ".", "DIVIDE": "/"}

NO_TRANSITION = 100

CONSTANTS: dict[str, int | str] = {
    **_counting("FALSE/NULL/DISABLED TRUE/ENABLED"),
    "sierra": "sierra",
    "documented": "documented",
    **TIMES_OF_DAY,
    # Colours, and their bits in control masks
    **_counting(_each("cl", "TRANSPARENT " + _COMPANION_COLOURS), -1),
    **_counting(_each("v", _SIERRA_COLOURS)),
    **_counting(_each("p", _SIERRA_COLOURS)),
    **_bits(_each("ctl", _COMPANION_COLOURS)),
    **_bits(_each("c", _SIERRA_COLOURS)),
    # Planes
    **_bits("VISUAL/VMAP/ocVISUAL PRIORITY/PMAP/ocPRIORITY CONTROL/CMAP/ocSPECIAL"),
    "VISUAL_PRIORITY": 3,
    **_counting("VISUAL_CONTROL PRIORITY_CONTROL ALL_SCREENS", 5),
    # DrawPic
    **_counting(f"dpOPEN_INSTANTLY {_each('dpOPEN_', _STYLES)} {_each('dpCLOSEREOPEN_', _STYLES)}", -1),
    **_counting("HSHUTTER/HWIPE VSHUTTER WIPELEFT WIPERIGHT WIPEUP WIPEDOWN IRISIN IRISOUT DISSOLVE BLACKOUT"),
    **_counting("dpOPEN_NO_TRANSITION/PLAIN", NO_TRANSITION),
    **_counting("dpNO_CLEAR dpCLEAR"),
    # Windows
    **_counting("nwON_TOP nwNORMAL/stdWindow nwTRANSPARENT/wNoSave nwNOFRAME/wNoBorder nwTRANSPARENT_NOFRAME", -1),
    **_counting("nwTITLE/wTitled/wTitle", 4),
    "nwNODRAW": 8,
    "wCustom": 128,
    # Display
    **_counting("dsCOORD/p_at dsALIGN/p_mode dsCOLOR/dsCOLOUR/p_color dsBACKGROUND/p_back dsDISABLED/p_style", 100),
    **_counting("dsFONT/p_font dsWIDTH/p_width dsSAVEPIXELS/p_save dsRESTOREPIXELS/p_restore", 105),
    "p_noshow": 121,
    **_counting("alRIGHT/teJustRight alLEFT/teJustLeft alCENTER/teJustCenter", -1),
    **_counting("TPLAIN/SYSFONT TDIMMED/USERFONT"),
    # Graph
    **_counting("grGET_COLOURS/GDetect", 2),
    **_counting("grDRAW_LINE/GDrawLine", 4),
    **_counting("grSAVE_BOX/GSaveBits grRESTORE_BOX/GRestoreBits grFILL_BOX_BACKGROUND/GEraseRect", 7),
    **_counting("grFILL_BOX_FOREGROUND/GPaintRect grFILL_BOX/GFillRect grUPDATE_BOX/GShowBits", 10),
    **_counting("grREDRAW_BOX/GReAnimate grADJUST_PRIORITY/GInitPri", 13),
    **_counting("ssUPDOWN/shakeSDown ssLEFTRIGHT/shakeSRight ssFULL_SHAKE/shakeSDiagonal", 1),
    **_counting("rtTOP rtLEFT rtBOTTOM rtRIGHT"),
    # Controls
    **_counting("ctlBUTTON/dButton ctlTEXT/dText ctlEDIT/dEdit ctlICON/dIcon", 1),
    **_counting("ctlSELECTOR/dSelector", 6),
    **_bits("dActive dExit dBold dSelected"),
    # The cast. SCI Companion has 1 for notUpd, which is the bit that asks for it.
    **_bits(
        "stopUpdOn startUpdOn notUpd hideActor fixPriOn viewAdded forceUpdOn actorHidden "
        "staticView anExtra/isExtra blocked fixedLoop/noTurn fixedCel/skipCheck "
        "ignrHrz/ignoreHorizon ignrAct/ignAct delObj"
    ),
    **_counting("loopE loopW loopS loopN"),
    **_counting("cdBACKWARD cdNONE cdFORWARD", -1),
    **_counting("USE_RECT USE_POINT/origin"),
    **_counting("EDGE_NONE EDGE_TOP/NORTH EDGE_RIGHT/EAST EDGE_BOTTOM/SOUTH EDGE_LEFT/WEST"),
    **_counting("HAND_CURSOR SNAIL_CURSOR ARROW_CURSOR", 997),
    "SET_CURSOR_VISIBLE": 1,
    **_counting("CENTER " + _DIRECTIONS),
    **_counting(_each("DOOR_", "NULL CUED OPEN CLOSED")),
    # Events
    "evNULL": 0,
    **_bits(
        "evMOUSEBUTTON evMOUSERELEASE evKEYBOARD evKEYUP evMENUSTART evMENUHIT evJOYSTICK evSAID evJOYDOWN evJOYUP"
    ),
    "evMOUSE": 3,
    "evMOUSEKEYBOARD": 5,
    **_counting("evALL_EVENTS evPEEK/evNOJOYSTICK", 0x7FFF),
    **_bits("emRIGHT_SHIFT/emLEFT_BUTTON emLEFT_SHIFT emCTRL emALT emSCR_LOCK emNUM_LOCK emCAPS_LOCK emINSERT"),
    **_counting("emSHIFT/emRIGHT_BUTTON", 3),
    **_counting(_each("JOY_", "NULL " + _DIRECTIONS)),
    "jsCALL_DRIVER": 12,
    # Resources, menus, sounds and the system
    **_counting(_each("rs", "VIEW PIC SCRIPT TEXT SOUND MEMORY VOCAB FONT CURSOR PATCH"), 0x80),
    "smMENU_NOSAID": 32,
    **_counting(_each("smMENU_", "SAID TEXT SHORTCUTKEY ENABLE 113"), 109),
    **_counting(
        _each("snd", "INIT PLAY NOP DISPOSE SET_SOUND STOP PAUSE RESUME VOLUME UPDATE FADE CHECK_DRIVER STOP_ALL")
    ),
    **_counting("ssSTOPPED ssINITIALIZED"),
    "ssPAUSED": 3,
    **_counting("fOPENFAIL fOPENCREATE fCREATE"),
    **_counting("gtTIME_ELAPSED gtTIME_OF_DAY"),
    **_counting("miFREEHEAP miLARGESTPTR miLARGESTHUNK miFREEHUNK"),
    **_counting("diGET_DEVICE diGET_CURRENT_DEVICE diPATHS_EQUAL diIS_FLOPPY"),
    **_counting("STRING_LESSTHAN STRINGS_EQUAL STRING_GREATER", -1),
    # Keys. SCI Companion has KEY_PAGEUP and KEY_PAGEDOWN the wrong way round.
    **{f"KEY_{name.upper().replace('+', '_')}": code for name, code in KEYS.items()},
    **{name: KEYS[name.lower()] for name in ("ESC", "ENTER", "TAB", "BACKSPACE")},
    **{f"{name}ARROW": KEYS[name.lower()] for name in ("UP", "DOWN", "LEFT", "RIGHT")},
    "SPACEBAR": KEYS["space"],
    "KEY_BACK": KEYS["backspace"],
    "KEY_SHIFTTAB": KEYS["shift+tab"],
    **{f"KEY_{letter}": ord(letter) for letter in ascii_letters + digits},
    **{f"KEY_ALT_{letter}": code for letter, code in ALT_KEYS.items()},
    **{f"KEY_F{number}": code for number, code in FUNCTION_KEYS.items()},
    **{f"KEY_NUMPAD{digit}": code for digit, code in enumerate(KEYPAD)},
    **{f"KEY_{name}": ord(sign) for name, sign in _SIGNS.items()},
    # Windows' own codes, which SCI Companion lists although no SCI0 keyboard sends them for these keys
    "KEY_CLEAR": 0x0C,
    **_counting(_each("KEY_", "SHIFT CONTROL MENU PAUSE CAPITAL"), 0x10),
    **_counting("KEY_PRIOR KEY_NEXT", 0x21),
    **_counting(_each("KEY_", "SELECT PRINT EXECUTE SNAPSHOT"), 0x29),
    **_counting("KEY_HELP/KEY_SEPARATOR", 0x2F),
}
