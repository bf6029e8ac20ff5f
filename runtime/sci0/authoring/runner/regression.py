"""TRANSITIONAL"""

from sci0.authoring.runner.scene_test import *  # noqa: F403
