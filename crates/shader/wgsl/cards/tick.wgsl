// In a tick, every pixel of a core's block plays the same operations, and keeps its own quad of the result.
//
// In a deck that the computer was made for, some operations enter compiled traces instead: see `traces.wgsl`.

// How far a tick may go, and how far it has come.
struct Progress {
    devices: DeviceState,
    // In steps.
    allowed: u32,
    done: u32,
    // In dispatches.
    work_left: u32,
    // The operation of the next trip, and why the latest completed none.
    trying: u32,
    stop: u32,
    // Of all loops. Mesa counts one for the traces' even where it is passed by.
    trips_left: u32,
    overtime: u32,
    goes_on: bool,
}

// What the traces have done. Unless they could go on, the interpreter must play the next instruction.
struct Played {
    steps: u32,
    trips: u32,
    dispatches: u32,
    could_go_on: bool,
}

var<private> progress: Progress;
// For `fills.wgsl`: the lowest cell, the stride, one more than the distance to the highest cell, and the word. Or all 0.
var<private> fill: vec4u;

fn load_four_registers(first: u32) {
    slots[first] = core_register(thread.core, first);
    slots[first + 1u] = core_register(thread.core, first + 1u);
    slots[first + 2u] = core_register(thread.core, first + 2u);
    slots[first + 3u] = core_register(thread.core, first + 3u);
}

fn load_registers() {
    load_four_registers(0u);
    load_four_registers(4u);
    load_four_registers(8u);
    r0 = slots[0];
    slots[ONE] = wide(1u);
    slots[RING_LENGTH] = wide(deck.instructions);
}

fn load_state(control: Control) {
    deck = load_deck_record();
    me = core_record(thread.core);
    me.fresh = 0u;
    if me.session == control.session {
        held = core_quad(thread.core, HELD_AT);
    } else {
        me = Core();
        me.session = control.session;
        me.fresh = 1u;
        take_start(start_of(deck.start, thread.core));
    }
    end_wait();
}

fn own_quad() -> vec4u {
    slots[0] = r0;
    var quad = slots[min(thread.quad - REGISTERS_AT, SINK)];
    if thread.quad < REGISTERS_AT {
        quad = pack_core(me, thread.quad);
    } else if thread.quad < HELD_AT && me.fresh != 0u {
        quad = starting_register(start_of(deck.start, thread.core), thread.quad - REGISTERS_AT);
    } else if thread.quad < HELD_AT && progress.allowed == 0u {
        quad = core_quad(thread.core, thread.quad);
    } else if thread.quad == HELD_AT {
        quad = held;
    } else if thread.quad == FILL_AT {
        quad = fill;
    } else if thread.quad >= INDEX_AT && thread.quad < CACHE_AT && me.fresh != 0u {
        quad = vec4u(ENTRY_CLEARS, start_of(deck.start, thread.core), 0u, 0u);
    } else if thread.quad >= INDEX_AT && thread.quad < CACHE_AT {
        quad = index_quad(4u * (thread.quad - INDEX_AT));
    } else if thread.quad >= CACHE_AT && thread.quad < WRITES_AT {
        quad = cached_quad(4u * (thread.quad - CACHE_AT));
    } else if thread.quad >= OUTBOX_AT {
        quad = own_outbox;
    } else if thread.quad >= WRITES_AT {
        quad = own_write();
    }
    return quad;
}

fn look_at_devices(control: Control) {
    let input = load_input_record();
    look_outside(control);
    progress.devices = DeviceState(
        unpack_settings_word(control.settings).numbers != 0u,
        input.received,
        input.ended != 0u,
        me.bytes_written + min(OUTBOX_BYTES, ring_room(me.session, me.bytes_written)),
        taken_by_host(me.session),
        host_tells_streams(),
        0u,
    );
}

fn begin_tick(control: Control) {
    load_state(control);
    if thread.core == 0u {
        look_at_devices(control);
    }
    // One core's rounds share the frame's work, so that a round only ends early for a reason.
    me.work_left = select(me.work_left, WORK * ROUNDS, me.round == 0u);
    me.round = (me.round + 1u) % ROUNDS;
    let is_ready = me.mode <= MODE_LIMIT && me.fresh == 0u && control.magic == MAGIC;
    progress.work_left = select(me.work_left, WORK, SHARED_CELLS > 0u);
    progress.trips_left = MOST_TRIPS;
    progress.allowed = select(0u, steps_allowed(control, core_steps(me), me.spent), is_ready && progress.work_left > 0u);
    progress.goes_on = progress.allowed > 0u;
    me.mode = select(me.mode, MODE_RUNNING, progress.goes_on);
    progress.trying = select(operations_of(me.counter), me.resume_at, me.resume_at != 0u);
    // Among many cores, some often only wait.
    if progress.goes_on {
        load_registers();
        progress.devices.dice_end = dice_end(thread.core, me.session);
    }
}

fn spend(dispatches: u32, trips: u32) {
    progress.work_left -= min(dispatches, progress.work_left);
    progress.trips_left -= min(trips, progress.trips_left);
}

// If they use up the tick's work, it ends where the next can go on in a trace.
fn enter_traces(first: u32) {
    let p = progress;
    let played = play_traces(first, p.allowed - p.done, p.work_left, p.trips_left, p.devices);
    progress.done += played.steps;
    spend(played.dispatches, played.trips);
    progress.goes_on = !played.could_go_on | (progress.work_left > 0u);
}

// The traces may have stopped at the start of one, whose guards would only fail again. So this is never an entry.
fn instruction_alone() -> Op {
    progress.trying = operations_of(me.counter) + 1u;
    return unpack_op(load_code(progress.trying));
}

fn dispatch(op: Op, is_quick: bool) {
    let p = progress;
    let stop = play(op, p.allowed - p.done, p.devices, is_quick);
    progress.stop = stop;
    if is_quick && stop == STOP_DEFER {
        return;
    }
    progress.done += select(0u, op.steps, stop == STOP_NONE);
    let same_or_next = select(operations_of(me.counter), p.trying, stop == STOP_BUSY);
    progress.trying = select(same_or_next, next_to_try(op, p.trying), stop == STOP_UNFUSE);
    writes_errors = writes_errors & (stop != STOP_NONE);
    stage = select(0u, stage + 1u, stop == STOP_BUSY);
    spend(1u, 1u + u32(TRACES > 0u));
    // What is begun is finished, which takes a few trips at most.
    progress.overtime += u32((progress.work_left == 0u) | (progress.trips_left == 0u));
    let unfinished = ((stop == STOP_UNFUSE) | (stop == STOP_BUSY)) & (progress.overtime <= MOST_TRIPS_AN_OP);
    let may_go_on = (me.mode == MODE_RUNNING) & (progress.done < p.allowed) & (progress.overtime == 0u);
    progress.goes_on = unfinished | ((stop == STOP_NONE) & may_go_on);
}

fn end_tick(control: Control) -> vec4u {
    let p = progress;
    me.mode = select(me.mode, p.stop, p.stop != STOP_NONE && p.stop < STOP_BUSY);
    me.work_left = p.work_left;
    me.rounds += u32(p.done > 0u);
    me.stalls += u32(p.stop == STOP_STALL);
    me.spent = spend_steps(control, me.spent, p.done, me.mode != MODE_RUNNING);
    me.steps_low += p.done;
    me.steps_high += u32(me.steps_low < p.done);
    if me.mode == MODE_RUNNING && steps_to_limit(core_steps(me)) == 0u {
        me.mode = MODE_LIMIT;
    }
    return own_quad();
}

fn tick(index: u32) -> vec4u {
    thread = thread_of(index);
    if thread.core >= CORES {
        return vec4u();
    }
    let control = current_control();
    begin_tick(control);
    if progress.goes_on {
        prepare_traces(deck.resident);
    }
    while progress.goes_on {
        var op = unpack_op(load_code(progress.trying));
        if TRACES > 0u && op.kind == KIND_ENTER {
            enter_traces(op.constant);
            op = instruction_alone();
        }
        if TRACES == 0u || progress.goes_on {
            dispatch(op, false);
        }
    }
    if progress.stop == STOP_STALL {
        skip_laps();
    }
    return end_tick(control);
}

// For renderers that pay for all the code in a loop. It has no traces, and what is rare stands outside its inner loop.
// A dispatch then takes at most two trips, as the loops test at their ends.
fn interpreting_tick(index: u32) -> vec4u {
    thread = thread_of(index);
    if thread.core >= CORES {
        return vec4u();
    }
    let control = current_control();
    begin_tick(control);
    if progress.goes_on {
        loop {
            var op: Op;
            loop {
                op = unpack_op(load_code(progress.trying));
                if TRACES > 0u && op.kind == KIND_ENTER {
                    op = instruction_alone();
                }
                dispatch(op, true);
                if !progress.goes_on | (progress.stop == STOP_DEFER) {
                    break;
                }
            }
            if progress.goes_on {
                dispatch(op, false);
            }
            if !progress.goes_on {
                break;
            }
        }
    }
    return end_tick(control);
}
