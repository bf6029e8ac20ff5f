"""This package plays scenes on Sierra's own interpreter, which runs on an emulated processor.

From the bottom up: `processor` is the x86, and `dos`, `devices` and `computer` are the PC around it. `interpreter`
runs SCIV.EXE there, with a clock and input that we control. `recording` plays a scene on that, after `plain` has
compiled it if it starts no game. `outcome`, `trace` and `heaps` compare such a run with one on sci0.

Sierra's files are not part of this project. Each command takes their folder as `--base`.
"""
