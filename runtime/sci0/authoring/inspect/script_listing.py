"""The disassembler has moved to `sci0.analysis.disassembly`."""

from sci0.analysis.disassembly import Disassembler

ScriptLister = Disassembler  # TRANSITIONAL
