"""The machine runs a game: it starts the interpreter, and makes each kernel call that the interpreter stops for.

The machine has no clock of its own. Its caller calls `tick` sixty times for each second of game time, and each call
runs the scripts until they next wait. The whole run is one generator, which yields the number of ticks to sleep. A
kernel call that sends a message to a script, as Animate does, runs the same loop again inside itself.
"""

import struct

from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.kernel.memory import BlockUse
from sci0.kernel.objects import FRAME, Waiting
from sci0.pmachine import registers as reg
from sci0.pmachine.crash import Crash, explain, fault_of
from sci0.pmachine.hooks import Hooks, Writer
from sci0.pmachine.memory import GLOBAL_VARIABLES, STACK, STACK_BYTES, UNSET
from sci0.pmachine.objects import VARIABLES
from sci0.pmachine.records import KnownSelector
from sci0.pmachine.registers import ACC, FUEL, RETURNED, SP
from sci0.pmachine.saves import Restart
from sci0.pmachine.state import GameState

# Work is counted in instructions, and each kernel call is charged as so many instructions.
WORK_A_SLICE = 2_000_000  # after this much without a wait, the window gets a turn
WORK_A_TICK = 200_000_000  # after this much without a wait, a script counts as looping for ever

_MESSAGE_HEADER = struct.Struct("<2H")  # the selector, and the number of arguments that follow


class Machine(GameState):
    """A machine is a game's state, with the loop that runs its scripts."""

    STATE = ("quit", "mid_tick", "work", "_waiting_in", "_wake_tick")
    NOT_STATE = ("hooks", "work_limit", "_main")

    def __init__(self, game: Game, rules: str = "sierra", seed: int = 0) -> None:
        super().__init__(game, rules, seed)
        self.hooks = Hooks(self)
        self.quit = False
        self.mid_tick = True  # whether the game has stopped with its clock standing still, for a frame or a pause
        self.work = 0  # since the tick began
        self.work_limit = WORK_A_TICK
        self.registers[FUEL] = WORK_A_SLICE
        self._waiting_in: int | None = None  # the number of the latest kernel call, if it can be made again
        self._wake_tick = 0
        self._main = self._play()

    def tick(self) -> None:
        """This method runs the game's scripts until they next wait.

        The first call starts the game. Each later call lets one tick pass, unless the last one ended `mid_tick`.
        """
        clock = self.kernel.clock
        hooks = self.hooks
        if hooks.watchpoints:
            hooks.notice_changes(Writer.OUTSIDE)
        if not self.mid_tick:
            clock.tick()
            self.sound.tick()
            if hooks.watchpoints:
                hooks.notice_changes(Writer.SOUND)
            self.work = 0
            self.registers[FUEL] = WORK_A_SLICE
        if self.quit or clock.ticks < self._wake_tick:
            return
        self.registers[reg.TRACING] = hooks.need_every_call
        try:
            ticks = next(self._main)
        except StopIteration:
            self.quit = True
            self.sound.shut_down()
            ticks = 0
        except Crash:
            raise
        except RecursionError:
            raise explain(self, fault_of(self, reg.STACK_OVERFLOW)) from None
        except Sci0Error as error:
            raise explain(self, error) from None
        finally:
            if hooks.watchpoints:
                hooks.notice_changes(Writer.SCRIPT)
        self.mid_tick = ticks == FRAME
        self._wake_tick = clock.ticks + ticks

    @property
    def idle_ticks(self) -> int:
        """This is how many of the next ticks will run no script."""
        return max(self._wake_tick - self.kernel.clock.ticks - 1, 0)

    @property
    def in_menu(self) -> bool:
        """The game is in an open menu when it waits in a kernel call that cannot be made again."""
        return self._waiting_in is None and not (self.mid_tick or self.quit)

    @property
    def resumable(self) -> bool:
        """A game is resumable when no kernel call is half done, so that its state alone says how to go on."""
        inside_kernel_call = self.cpu[2 : self.registers[reg.DEPTH] + 1, reg.FROM_KERNEL].any()
        return self._waiting_in is not None and not (inside_kernel_call or self.mid_tick or self.quit)

    def abandon(self) -> None:
        """This method ends the kernel calls under way. They tidy up as they end, so a rewind calls it first."""
        self._main.close()

    def resume(self) -> None:
        """This method lets the game go on after a `resumable` state has been put back."""
        self._main = self._play(resuming=True)
        self.hooks.notice_rewind()

    def interrupt(self, work: Waiting[None]) -> None:
        """This method begins other work within this tick. When that ends, now or later, the game waits on as before."""
        main = self._main
        wake_tick = self._wake_tick
        waiting_in = self._waiting_in
        mid_tick = self.mid_tick

        def work_then_return() -> Waiting[None]:
            try:
                yield from work
            except Restart as restart:
                main.close()
                self._main = self._play(restored=restart.restored)
                ticks = next(self._main)
            else:
                self._main = main
                self._waiting_in = waiting_in
                ticks = FRAME if mid_tick else max(wake_tick - self.kernel.clock.ticks, 0)
            yield ticks

        self._main = work_then_return()
        self._wake_tick = 0
        self.mid_tick = True
        self.tick()

    def send(self, target: int, selector: int, *arguments: int) -> Waiting[int]:
        """This method sends a message from the kernel to an object, and runs the scripts until it is answered.

        The message is pushed over the arguments of the kernel call that sends it, as on Sierra's interpreter.
        """
        registers = self.registers
        base = registers[SP]
        _MESSAGE_HEADER.pack_into(self.heap.bytes, base + 2, selector & 0xFFFF, len(arguments))
        top = base + _MESSAGE_HEADER.size
        for argument in arguments:
            top += 2
            self.heap.set_word(top, argument)
        registers[SP] = top
        registers[reg.SENDING] = top - base
        registers[reg.CULPRIT] = target
        return self._run_scripts()

    def _play(self, resuming: bool = False, restored: bool = False) -> Waiting[None]:
        """This generator is the whole run. It ends when the game's `play` or `replay` method returns."""
        scripts = self._run_scripts(self._waiting_in) if resuming else self._start_game(restored)
        while True:
            try:
                yield from scripts
                return
            except Restart as restart:
                restored = restart.restored
            scripts = self._start_game(restored)

    def _start_game(self, restored: bool) -> Waiting[int]:
        """The game object, which is script 0's first export, is sent `play`, or `replay` after a restore."""
        heap = self.heap
        registers = self.registers
        if not restored:
            self.scripts.load_class_table()
            heap.set_word(STACK, heap.allocate(STACK_BYTES, BlockUse.STACK))
            heap.write(heap.word(STACK), UNSET * STACK_BYTES)
        registers[reg.DEPTH] = registers[reg.REST] = 0
        game_object = self.scripts.export(0, 0)
        heap.set_word(GLOBAL_VARIABLES, heap.word(self.scripts.find(0) + VARIABLES))
        registers[reg.GLOBALS] = heap.word(GLOBAL_VARIABLES)
        registers[SP] = heap.word(STACK)
        return self.send(game_object, KnownSelector.REPLAY if restored else KnownSelector.PLAY)

    def _run_scripts(self, resumed_call: int | None = None) -> Waiting[int]:
        """This generator runs the scripts and makes their kernel calls, until the kernel's message is answered.

        After a rewind it starts with `resumed_call`, the kernel call in which the game was waiting.
        """
        registers = self.registers
        cpu = self.cpu
        hooks = self.hooks
        calls = hooks.calls
        memory = self.heap.array
        stack = self.heap.bytes
        while (stop := hooks.run(memory, cpu) if resumed_call is None else resumed_call) != RETURNED:
            if stop < 0:
                yield from self._handle_stop(stop)
                continue
            call = calls[stop]
            frame = registers[SP]
            if resumed_call is None:
                if hooks.tracers:
                    hooks.trace_start(call.name)
                registers[FUEL] -= call.cost
                self._waiting_in = stop if call.repeatable else None
                if call.polls and self.kernel.clock.poll():
                    yield 1
            resumed_call = None
            result = call.function(self, *call.arguments(stack, frame))
            if call.waits:
                result = yield from result
            if result is not None:
                registers[ACC] = result & 0xFFFF
            registers[SP] = frame - 2
            if hooks.tracers:
                hooks.trace_end()
        return registers[ACC]

    def _handle_stop(self, stop: int) -> Waiting[None]:
        """This generator deals with a stop that is no kernel call. It raises a fault if the game cannot go on."""
        culprit = self.registers[reg.CULPRIT]
        if stop == reg.NEEDS_SCRIPT:
            self.scripts.load(culprit)
        elif stop == reg.NEEDS_CLASS:
            if not self.scripts.find_class(culprit):
                raise fault_of(self, stop)
        elif stop == reg.PAUSED:
            yield FRAME
        elif stop == reg.OUT_OF_FUEL and self.work < self.work_limit:
            self.work += WORK_A_SLICE
            self.registers[FUEL] = WORK_A_SLICE
            if self.kernel.paced:
                yield FRAME
        else:
            raise fault_of(self, stop)
