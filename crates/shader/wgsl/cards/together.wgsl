// A core among many: its accesses past private memory, and its waits. docs/cores.md has the model.

var<private> fetched: vec2u;

// Ends the wait that the latest census has settled.
fn end_wait() {
    let census = load_census_record();
    let verdict = select(census.verdict, VERDICT_RUNNING, me.fresh != 0u);
    barriers = census.barriers;
    let served = verdict == VERDICT_SERVE && me.mode == MODE_FETCHING;
    if served || (verdict == VERDICT_PUBLISH && me.mode == MODE_AT_BARRIER) {
        me.mode = MODE_RUNNING;
        me.written_areas *= u32(served);
        held = vec4u();
    }
    fetched = load_tickets(min(thread.core, CORES - 1u)).xy;
}

fn access_port(port: u32, stores: bool) -> Access {
    let number = select(CORES, thread.core, port == PORT_CORE);
    let loadable = (port == PORT_CORE) | (port == PORT_CORES) | (port == PORT_FETCHED);
    return Access(
        select(MODE_NO_SUCH_ADDRESS, STOP_NONE, select(loadable, port == PORT_BARRIER, stores)),
        select(wide(number), vec4u(fetched, 0u, 0u), port == PORT_FETCHED),
        select(MODE_RUNNING, MODE_AT_BARRIER, stores),
    );
}

fn access_far(address: vec4u, stores: bool, value: vec4u) -> Access {
    let window = select(NOWHERE, address.x >> WINDOW_BITS, fits_limb(address));
    let offset = address.x % (1u << WINDOW_BITS);
    var access = Access(MODE_BEYOND_MEMORY, vec4u(), MODE_RUNNING);
    if window == WINDOW_PORTS {
        access = access_port(offset, stores);
    } else if (window > WINDOW_PORTS) | (!stores & (window > WINDOW_SHARED)) {
        access.stop = MODE_NO_SUCH_ADDRESS;
    } else if (window != 0u) & (offset >= SHARED_CELLS) {
        access.stop = MODE_BEYOND_SHARED;
    } else if window != 0u {
        access = access_shared(window, offset, stores, value);
    }
    return access;
}

// Region `tickets`: what each core's latest fetch gave. The fetches that wait are already among the cell's adds, so a
// core takes away its own and those of higher cores.
fn serve_fetches(core: u32) -> vec4u {
    let request = core_quad(min(core, CORES - 1u), HELD_AT);
    let served = load_census_record().verdict == VERDICT_SERVE && request.x != 0u;
    let is_in_line = served && request.x != HAS_TICKET;
    let cell = shared_cell(select(0u, request.x - 1u, is_in_line));
    var ticket = select(request.zw, add_pairs(cell.published, cell.added), is_in_line);
    for (var other = core; is_in_line && other < CORES; other++) {
        let theirs = core_quad(other, HELD_AT);
        ticket = subtract_pairs(ticket, theirs.zw * u32(theirs.x == request.x));
    }
    let first = starting_pair(start_of(load_deck_record().start, core), START_FETCHED_LOW);
    let kept = select(load_tickets(core), vec4u(first, 0u, 0u), load_core_record().fresh != 0u);
    return select(kept, vec4u(ticket.x, ticket.y * (1u - request.y), 0u, 0u), served);
}

// The core that the census names, and that the console shows: core 0, or the one that ended the game.
fn last_core_number() -> u32 {
    return load_census_record().named % CORES;
}

// It counts as running until the whole game is over.
fn last_core() -> Core {
    let census = load_census_record();
    var state = core_record(last_core_number());
    if census.verdict != VERDICT_OVER && (has_halted(state.mode) || has_failed(state.mode)) {
        state.mode = MODE_RUNNING;
    }
    return state;
}

fn machine_status() -> Status {
    let census = load_census_record();
    var status = status_of(load_core_record(), last_core(), census.named);
    status.steps = vec2u(census.steps_low, census.steps_high);
    status.spent = census.granted - census.lags;
    status.judges_limit = true;
    if census.verdict == VERDICT_LIMIT {
        status.state = STATE_LIMIT;
    } else if census.verdict == VERDICT_DEADLOCK {
        status.state = STATE_ERROR;
        status.message = TEXT_DEADLOCK;
    }
    return status;
}
