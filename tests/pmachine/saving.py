"""The tests of saved games share this little game, which saves and restores when a global tells it to."""

from sci0 import Engine
from tests.support import ROOT

STORED = ROOT / "tests" / "stored"
# Global 0 chooses. With SAVE, the game puts 7 in global 1 and saves. A restored game puts 99 in global 2.
SAVE = 1
RESTORE = 2
PLAY = """(Wait 1)
    (if (== g0 1) (= g1 7) (= g2 (SaveGame {quest} 3 {by the sea} {1.0})))
    (if (== g0 2) (= g2 (CheckSaveGame {quest} 3 {1.0})) (RestoreGame {quest} 3 {1.0}))"""
# These are globals 1 and 2 afterwards.
SAVED = [7, 1]
NOT_SAVED = [7, 0]
RESTORED = [7, 99]
REFUSED = [0, 0]


def choose(game, choice, saves):
    """This function starts the game, makes one choice, and returns globals 1 and 2."""
    scene = f"(StartGame) (SetGlobal 0 {choice}) (Wait 2) (Log (Global 1) (Global 2))"
    return Engine(scene, game, saves=saves).run().log[0]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
