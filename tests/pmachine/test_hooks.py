"""A machine takes several hooks at once, and each can be taken off again."""

import pytest

from sci0.pmachine import interpreter, registers
from sci0.pmachine.calls import CALLS
from sci0.pmachine.checkpoints import checkpoint, rewind
from sci0.pmachine.hooks import Writer
from sci0.pmachine.machine import Machine
from sci0.pmachine.objects import find_method
from sci0.pmachine.records import KnownSelector
from tests.little_games import little_game

PLAY = "(repeat (Wait 1) (= g0 (Abs -7)) (DisposeList (NewList)) (= g1 ((ScriptID 7) doit:)))"
HELPER = "(script# 7) (public helper 0) (instance helper of Object (method (doit &tmp first second) (return second)))"


class ListTracer:
    """This tracer keeps the name of each call that starts, and None for each that ends."""

    def __init__(self):
        self.heard = []

    def call_started(self, name, arguments):
        self.heard.append(name)

    def call_ended(self, accumulator):
        self.heard.append(None)


@pytest.fixture
def machine(tmp_path):
    machine = Machine(little_game(tmp_path, PLAY, Helper=HELPER))
    machine.tick()
    machine.tick()
    return machine


def helpers_first_instruction(machine):
    return find_method(machine.heap.array, machine.scripts.export(7, 0), KnownSelector.DOIT)


def test_listeners_hear_the_arguments_and_the_result_until_they_are_removed(machine):
    heard = []
    first = machine.hooks.after_call("Abs", lambda arguments, result: heard.append(("first", arguments, result)))
    machine.hooks.after_call("Abs", lambda arguments, result: heard.append(("second", arguments, result)))
    machine.hooks.before_call("Abs", lambda arguments: heard.append(("before", arguments)))
    machine.tick()
    assert heard == [("before", [0xFFF9]), ("first", [0xFFF9], 7), ("second", [0xFFF9], 7)]
    first.remove()
    first.remove()
    machine.tick()
    assert [entry[0] for entry in heard[3:]] == ["before", "second"]


def test_a_listener_hears_a_call_that_the_interpreter_would_make_itself(machine):
    lists = []
    machine.hooks.after_call("NewList", lambda arguments, result: lists.append(result))
    machine.tick()
    assert len(lists) == 1


def test_two_tracers_hear_the_same_calls_and_none_while_untraced(machine):
    tracers = ListTracer(), ListTracer()
    for tracer in tracers:
        machine.hooks.trace(tracer)
    with machine.hooks.untraced():
        machine.tick()
    machine.tick()
    expected = [None, "Abs", None, "NewList", None, "DisposeList", None, "ScriptID", None, "Wait"]
    assert tracers[0].heard == tracers[1].heard == expected


def test_breakpoints_coverage_and_unset_reads_work_together(machine):
    address = helpers_first_instruction(machine)
    stops = []
    reads = []
    machine.hooks.record_coverage()
    machine.hooks.on_instruction(address, lambda: stops.append(machine.registers[registers.PC]))
    machine.hooks.on_unset_read(lambda temporary: 42)
    machine.hooks.on_unset_read(reads.append)
    machine.tick()
    machine.tick()
    assert stops == [address, address]
    assert [temporary.number for temporary in reads] == [1, 1]
    assert machine.heap.word(machine.scripts.global_address(1)) == 42
    assert machine.hooks.take_executed()[address]
    assert not machine.hooks.take_executed().any()


def test_hooks_outlast_a_rewind(machine):
    start = checkpoint(machine)
    heard = []
    machine.hooks.before_call("Abs", heard.append)
    rewind(machine, start)
    machine.tick()
    assert len(heard) == 1


def test_a_machine_whose_hooks_are_all_removed_runs_as_one_that_never_had_any(machine):
    hooks = machine.hooks
    added = [
        hooks.before_call("Clone", print),
        hooks.after_call("Abs", print),
        hooks.trace(ListTracer()),
        hooks.record_coverage(),
        hooks.on_unset_read(print),
        hooks.on_change(machine.scripts.global_address(0), print),
        hooks.on_each_instruction(print),
        hooks.at_step(5, print),
        hooks.count_steps(),
        hooks.on_instruction(helpers_first_instruction(machine), print),
    ]
    for hook in added:
        hook.remove()
    assert hooks.run is interpreter.run.compiled
    assert hooks.calls == CALLS
    assert not hooks.need_every_call


def test_a_watchpoint_tells_a_script_from_an_outside_write_and_ignores_a_rewind(machine):
    address = machine.scripts.global_address(0)
    start = checkpoint(machine)
    changes = []
    machine.hooks.on_change(address, changes.append)
    machine.tick()  # which stores the 7 that is there already
    machine.heap.set_word(address, 1)
    machine.tick()
    machine.heap.set_word(address, 2)
    rewind(machine, start)
    machine.tick()
    assert changes == [(address, 7, 1, Writer.OUTSIDE), (address, 1, 7, Writer.SCRIPT)]


def test_a_pause_stops_the_clock_and_the_game_then_goes_on_as_it_would_have(machine):
    start = checkpoint(machine)
    machine.tick()
    unpaused = machine.kernel.clock.ticks, bytes(machine.heap.bytes)
    rewind(machine, start)
    hooks = machine.hooks
    hooks.on_each_instruction(hooks.pause)
    addresses = []
    machine.tick()
    while machine.mid_tick:
        addresses.append(machine.registers[registers.PC])
        machine.tick()
    assert len(set(addresses)) == len(addresses) == hooks.steps
    assert (machine.kernel.clock.ticks, bytes(machine.heap.bytes)) == unpaused


def test_a_count_of_steps_leads_to_the_same_instruction_after_a_rewind(machine):
    start = checkpoint(machine)
    hooks = machine.hooks
    address = helpers_first_instruction(machine)
    counts = []
    breakpoint_hook = hooks.on_instruction(address, lambda: counts.append(hooks.steps))
    machine.tick()
    breakpoint_hook.remove()
    rewind(machine, start)
    hooks.at_step(hooks.steps + counts[0], hooks.pause)
    machine.tick()
    assert machine.mid_tick
    assert machine.registers[registers.PC] == address


def test_a_listener_hears_of_each_script_that_is_loaded(machine):
    loads = []
    machine.hooks.on_script_load(loads.append)
    machine.scripts.dispose(machine.scripts.find(7))
    machine.tick()
    machine.tick()
    assert loads == [(7, False)]
