"""TRANSITIONAL"""

from sci0.driver.running_game import UNNOTICED_MOVE

NUDGE = UNNOTICED_MOVE
