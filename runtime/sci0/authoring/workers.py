from sci0.authoring import pool  # TRANSITIONAL
from sci0.authoring.pool import map_in_order as in_order  # TRANSITIONAL

__all__ = ["cores", "in_order"]
_START_SECONDS = 0  # TRANSITIONAL


def cores() -> int:  # TRANSITIONAL
    return pool.cores()
