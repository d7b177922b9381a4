// The Piet machine. In a tick, every pixel of a small block takes the same steps with the top of the stack in a private
// cache, and keeps its own quad of the result. In the commit, every quad of the stack looks itself up in that cache.
//
// Each trip of the tick's one loop does a bounded piece of a step: one try at leaving a block, one run of white, one
// bit of a long division, one entry of a roll, one digit or byte. A step may thus span any number of ticks.

const PHASE_MOVE = 0u;
const PHASE_DIVIDE = 1u;
const PHASE_ROLL = 2u;
const PHASE_READ_NUMBER = 3u;
const PHASE_READ_CHAR = 4u;
const PHASE_SPLIT_DIGITS = 5u;
const PHASE_WRITE_DIGITS = 6u;
const PHASE_WRITE_CHAR = 7u;

// What a trip does to the stack: it may write one entry, and may end its step.
struct Effect {
    ends_step: bool,
    depth: u32,
    writes: bool,
    place: u32,
    written: Checked,
}

const CACHE_AT = CORE_RECORD_QUADS;
const OUTBOX_AT = CACHE_AT + CACHE_ENTRIES / 2u;
// Enough to fill the cache and then get on, however little work a tick has.
const TRIPS = WORK + CACHE_ENTRIES;

var<private> core: Core;
var<private> held: vec2u;
var<private> spare: vec3u;
var<private> cache: array<vec2u, CACHE_ENTRIES>;

fn going_on() -> Effect {
    return Effect(false, core.depth, false, 0u, Checked(vec2u(), true));
}

fn dropping(count: u32) -> Effect {
    return Effect(true, core.depth - count, false, 0u, Checked(vec2u(), true));
}

fn replacing(count: u32, result: Checked) -> Effect {
    return Effect(true, core.depth - count + 1u, true, core.depth - count, result);
}

fn pushing(word: u32) -> Effect {
    return replacing(0u, Checked(wide(word), true));
}

fn enter_phase(phase: u32) {
    core.phase = phase;
    core.count = 0u;
    held = vec2u();
    spare = vec3u();
}

fn half_of(quad: vec4u, place: u32) -> vec2u {
    return select(quad.xy, quad.zw, place % 2u == 1u);
}

fn stack_entry(place: u32) -> vec2u {
    return half_of(load_stack(place / 2u), place);
}

// Brings one more entry into the cache if the phase needs it, and says whether that was enough.
fn fill_cache() -> bool {
    let lowest = core.depth - min(core.depth, select(2u, core.roll_depth, core.phase == PHASE_ROLL));
    if core.base > lowest {
        core.base--;
        cache[core.base % CACHE_ENTRIES] = stack_entry(core.base);
    }
    return core.base <= lowest;
}

// Whether a step ended.
fn apply(effect: Effect) -> bool {
    if !effect.written.fits | (effect.depth > STACK_ENTRIES) {
        core.mode = select(MODE_NUMBER_FAULT, MODE_STACK_FAULT, effect.written.fits);
        return false;
    }
    if effect.writes {
        cache[effect.place % CACHE_ENTRIES] = effect.written.value;
    }
    core.depth = effect.depth;
    if effect.ends_step {
        enter_phase(PHASE_MOVE);
    }
    return effect.ends_step;
}

fn trip(analysis: Blocks) -> bool {
    let places = select(core.depth - vec2u(2u, 1u), roll_places(), core.phase == PHASE_ROLL) % CACHE_ENTRIES;
    let lower = cache[places.x];
    let upper = cache[places.y];
    var effect = going_on();
    if core.phase == PHASE_MOVE {
        effect = move_on(analysis, lower, upper);
    }
    if core.phase != PHASE_MOVE {
        if core.phase == PHASE_DIVIDE {
            effect = divide(lower, upper);
        } else if core.phase == PHASE_ROLL {
            effect = roll_one(lower, upper);
        } else if core.phase <= PHASE_READ_CHAR {
            effect = read_on();
        } else {
            effect = write_on(upper);
        }
    }
    return apply(effect);
}

fn resume(control: Control) {
    core = load_core_record();
    if core.session != control.session {
        core = Core();
        core.session = control.session;
    }
    core.mode = select(core.mode, MODE_RUNNING, core.mode < MODE_WANTS_INPUT);
    core.base = core.depth;
    held = vec2u(core.held_low, core.held_high);
    spare = vec3u(core.spare_x, core.spare_y, core.spare_z);
}

fn pack_state(index: u32) -> vec4u {
    core.held_low = held.x;
    core.held_high = held.y;
    core.spare_x = spare.x;
    core.spare_y = spare.y;
    core.spare_z = spare.z;
    let slot = (index - CACHE_AT) * 2u % CACHE_ENTRIES;
    let after_record = select(streams.outbox, vec4u(cache[slot], cache[slot + 1u]), index < OUTBOX_AT);
    return select(after_record, pack_core(core, index), index < CACHE_AT);
}

fn tick(index: u32) -> vec4u {
    let control = current_control();
    let analysis = current_analysis();
    resume(control);
    open_streams(index);
    block_here = load_block(analysis, vec2u(core.x, core.y));
    core.serial = select(core.serial, analysis.serial, core.serial == 0u && is_ready(analysis));
    let has_picture = is_ready(analysis) && analysis.serial == core.serial;
    let allowed = min(steps_allowed(control, core_steps(core), core.spent), WORK);
    let budget = select(0u, allowed, has_picture && core.mode <= MODE_WANTS_INPUT);
    core.mode = select(core.mode, MODE_RUNNING, budget > 0u);

    var done = 0u;
    for (var trips = 0u; (trips < TRIPS) & (done < budget) & (core.mode == MODE_RUNNING) & cache_has_room(); trips++) {
        if fill_cache() {
            done += u32(trip(analysis));
        }
    }
    core.stalls += u32(!cache_has_room() || core.mode == MODE_DEEP_ROLL);
    core.spent = spend_steps(control, core.spent, done, core.mode == MODE_WANTS_INPUT && budget > 0u);
    core.steps_low += done;
    core.steps_high += u32(core.steps_low < done);
    return pack_state(index);
}

fn cache_has_room() -> bool {
    return core.depth < core.base + CACHE_ENTRIES;
}

// An entry after the tick, and after the roll that it may have left to the commit.
fn committed_entry(state: Core, place: u32) -> vec2u {
    let start = state.depth - state.roll_depth;
    let is_rolled = (state.mode == MODE_DEEP_ROLL) & (place >= start) & (place < state.depth);
    let origin = select(place, start + roll_origin(place - start, state.roll_depth, state.roll_count), is_rolled);
    let cached = half_of(load_core(CACHE_AT + origin % CACHE_ENTRIES / 2u), origin);
    return select(stack_entry(origin), cached, (origin >= state.base) & (origin < state.depth));
}

fn commit(index: u32) -> vec4u {
    let state = load_core_record();
    return vec4u(committed_entry(state, index * 2u), committed_entry(state, index * 2u + 1u));
}

fn machine_status() -> Status {
    let state = load_core_record();
    var status = running_status(state);
    if state.mode == MODE_WANTS_INPUT {
        status.state = STATE_WANTS_INPUT;
    } else if state.mode == MODE_HALTED {
        status.state = STATE_HALTED;
    } else if state.mode > MODE_HALTED {
        status.state = STATE_ERROR;
        status.message = select(TEXT_STACK_LIMIT, TEXT_NUMBER_LIMIT, state.mode == MODE_NUMBER_FAULT);
        status.detail = STACK_ENTRIES;
        status.numbers = vec2u(state.x, state.y);
    }
    return status;
}

fn machine_outbox(quad: u32) -> vec4u {
    return load_core(OUTBOX_AT + quad);
}
