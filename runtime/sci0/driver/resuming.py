"""TRANSITIONAL"""

from sci0.driver.progress import Progress as Progress
from sci0.driver.progress import progress_of as progress_of
from sci0.driver.progress import resume as resume
