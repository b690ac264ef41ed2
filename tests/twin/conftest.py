"""The twins are in the Python package, which is to load the library that was just built."""

import os
import sys
from pathlib import Path

os.environ["COGMAP_LIBRARY"] = f"{os.environ['COGMAP_BUILD']}/src/libcogmap.so"
sys.path.insert(0, str(Path(__file__).parents[2] / "bindings/python"))
