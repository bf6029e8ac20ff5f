"""TRANSITIONAL"""

from sci0.driver.reach import Edge as Edge
from sci0.driver.reach import square

spot = square
