"""TRANSITIONAL"""

from sci0.driver.opening import skip_opening
from sci0.driver.rooms import enter_room as enter_room
from sci0.driver.rooms import expect_room as expect_room
from sci0.driver.rooms import wall_entered as wall_entered

open_game = skip_opening
