"""This command writes the bundled resources afresh from their sources."""

from sci0.files import write_bytes
from tools.assets.build import built

if __name__ == "__main__":
    for path, data in built().items():
        write_bytes(path, data)
