// What the compiler asked to have watched. A watch is an operation of no steps, which names the one to try next.

// The instruction under way writes to standard error.
var<private> writes_errors: bool;

// Whether an operation's guard holds. If not, its watches are played one by one.
fn guard_holds(op: Op, a: vec4u, b: vec4u) -> bool {
    // An operation without a guard has all of the word for its distance.
    let guard = unpack_guard(select(0u, op.distance, has(op, OP_GUARDED)));
    let value = select(a, b, guard.is_on_b != 0u);
    return (value.x >= guard.least) | !fits_limb(value);
}

// Only the first folded form checks the stack here.
fn play_watch(op: Op, a: vec4u, b: vec4u, e: ptr<function, Effect>) {
    let exhausted = !fits_limb(a | b) | (a.x > op.constant) | (b.x > op.distance);
    e.stop = select(STOP_UNFUSE, MODE_STACK_EXHAUSTED, exhausted);
    me.abort_at = select(me.abort_at, me.counter + 1u, (op.variant & WATCH_ABORT) != 0u);
    e.answers = (op.destination != SINK) & (thread.core == 0u);
    e.value = wide(op.constant);
    me.marks |= select(0u, MARK_REFUSAL, (op.variant & WATCH_REFUSAL) != 0u);
    writes_errors = writes_errors | ((op.variant & WATCH_ERROR_OUTPUT) != 0u);
}

fn play_check(op: Op, a: vec4u, e: ptr<function, Effect>) {
    let bound = vec4u(op.constant, op.distance, 0u, 0u);
    let is_most = op.variant == CHECK_MOST;
    let trapped = select(MODE_UNDEFINED, MODE_TRAP_0 + op.compared_a - 1u, op.compared_a <= TRAPS);
    let fault = select(trapped, MODE_STACK_EXHAUSTED, op.compared_a == 0u);
    let is_beyond = is_less(select(a, bound, is_most), select(bound, a, is_most));
    // As on the CPU, a number that passes 64 bits counts as the largest that does not.
    let is_off = (select(a.x, ~0u, (a.z | a.w) != 0u) & op.distance) != op.constant;
    e.stop = select(STOP_UNFUSE, fault, select(is_beyond, is_off, op.variant == CHECK_STEP));
}

// The operation to try when the one at `index` has given way.
fn next_to_try(op: Op, index: u32) -> u32 {
    return select(index + 1u, ANNEX_AT + op.jump_to, (op.steps == 0u) & (op.jump_to != 0u));
}
