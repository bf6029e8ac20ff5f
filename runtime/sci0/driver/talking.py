"""TRANSITIONAL"""

from sci0.driver.dialogs import LONGEST_CUTSCENE as LONGEST_CUTSCENE
from sci0.driver.dialogs import dismiss as dismiss
from sci0.driver.dialogs import say as say
