"""The codes of keys that type no letter. Most are the key's place on the PC's keyboard, in the high byte."""

_ROWS = {0x10: "qwertyuiop", 0x1E: "asdfghjkl", 0x2C: "zxcvbnm"}  # by the scan code of the first

ALT_KEYS = {letter: scan << 8 for first, row in _ROWS.items() for scan, letter in enumerate(row, first)}
CONTROL_KEYS = {letter: ord(letter) & 0x1F for letter in ALT_KEYS}
FUNCTION_KEYS = {number: (0x3A + number) << 8 for number in range(1, 11)}
KEYPAD = [scan << 8 for scan in (0x52, 0x4F, 0x50, 0x51, 0x4B, 0x4C, 0x4D, 0x47, 0x48, 0x49)]  # 0 to 9
