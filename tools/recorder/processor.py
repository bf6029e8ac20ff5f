"""A real-mode x86 and its memory, on unicorn."""

import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Timer

import numpy as np
from unicorn import unicorn_const, x86_const
from unicorn.unicorn_py3.unicorn import Uc, UcError  # the package root hides their types

from sci0.arrays import Pixels

CARRY, ZERO = 0x01, 0x40  # flags
_MEMORY = 0x110000  # all that a segment and an offset can name
_EXE_HEADER = struct.Struct("<6x2H4x2H6xH")  # relocations, paragraphs of header, ss, sp, the relocations' place


class Register:
    """An attribute of `Processor` that is the register of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._number = getattr(x86_const, f"UC_X86_REG_{name.upper()}")

    def __get__(self, processor: "Processor", owner: type) -> int:
        return int(processor.engine.reg_read(self._number))

    def __set__(self, processor: "Processor", value: int) -> None:
        processor.engine.reg_write(self._number, value)


class Halted(Exception):
    """The program cannot go on. The message is one of the kinds that `Interpreter.ending` lists."""


class Processor:
    ax, bx, cx, dx = Register(), Register(), Register(), Register()
    al, ah = Register(), Register()
    si, di, bp, sp = Register(), Register(), Register(), Register()
    cs, ds, es, ss = Register(), Register(), Register(), Register()
    eflags = Register()

    def __init__(self) -> None:
        self.memory: Pixels = np.zeros(_MEMORY, np.uint8)
        self.engine = Uc(unicorn_const.UC_ARCH_X86, unicorn_const.UC_MODE_16)
        self.engine.mem_map_ptr(0, _MEMORY, unicorn_const.UC_PROT_ALL, self.memory.ctypes.data)
        self._stopped = False

    def read(self, at: int, size: int) -> bytes:
        return self.memory[at : at + size].tobytes()

    def string(self, at: int) -> str:
        return self.read(at, 0x1000).partition(b"\0")[0].decode("cp437")

    def write(self, at: int, data: bytes) -> None:
        """The data may be code, as a driver is, so the emulator must forget what it translated there."""
        if data:
            self.engine.mem_write(at, data)
            self.engine.ctl_remove_cache(at, at + len(data))

    def push(self, *words: int) -> None:
        for word in words:
            self.sp -= 2
            struct.pack_into("<H", self.memory.data, 16 * self.ss + self.sp, word & 0xFFFF)

    def set_flag(self, flag: int, on: bool) -> None:
        self.eflags = self.eflags | flag if on else self.eflags & ~flag

    def load(self, program: bytes, segment: int) -> None:
        """Place and relocate an .EXE file, and take up its stack."""
        count, paragraphs, stack_segment, stack_top, table = _EXE_HEADER.unpack_from(program)
        image = bytearray(program[16 * paragraphs :])
        for offset, paragraph in struct.iter_unpack("<2H", program[table : table + 4 * count]):
            at = 16 * paragraph + offset
            struct.pack_into("<H", image, at, struct.unpack_from("<H", image, at)[0] + segment)
        self.write(16 * segment, bytes(image))
        self.ss, self.sp = segment + stack_segment, stack_top

    def before(self, at: int, hook: Callable[[], object]) -> None:
        """Call the hook whenever the instruction there is about to run."""
        self.engine.hook_add(unicorn_const.UC_HOOK_CODE, lambda *_: hook(), begin=at, end=at)
        self.engine.ctl_remove_cache(at, at + 1)

    def on_interrupt(self, hook: Callable[[int], None]) -> None:
        self.engine.hook_add(unicorn_const.UC_HOOK_INTR, lambda _, number, __: hook(number))

    def on_port_write(self, write: Callable[[int, int], None]) -> None:
        """The hook is given the port and the value. Reading any port gives 0."""
        hook = unicorn_const.UC_HOOK_INSN
        self.engine.hook_add(hook, lambda _, port, __, value, ___: write(port, value), aux1=x86_const.UC_X86_INS_OUT)

    def run(self, segment: int, offset: int, patience: float) -> None:
        """Until a hook calls `stop` or raises an exception, for at most `patience` seconds."""
        self.cs, self._stopped = segment, False
        alarm = Timer(patience, self.engine.emu_stop)
        alarm.start()
        try:
            self.engine.emu_start(16 * segment + offset, 0)
        except UcError as error:
            raise Halted(f"crash: {error}") from None
        finally:
            alarm.cancel()
        if not self._stopped:
            raise Halted("hang: it did not come to a wait")

    def stop(self) -> None:
        self._stopped = True
        self.engine.emu_stop()

    @contextmanager
    def keeping_registers(self) -> Iterator[None]:
        saved = self.engine.context_save()
        yield
        self.engine.context_restore(saved)
