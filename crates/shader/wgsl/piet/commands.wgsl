// The pointer's moves, and the commands that they run. `lower` and `upper` are the top two entries of the stack.

const NEEDS_TWO = (1u << COMMAND_ADD) | (1u << COMMAND_SUBTRACT) | (1u << COMMAND_MULTIPLY) | (1u << COMMAND_DIVIDE)
    | (1u << COMMAND_MOD) | (1u << COMMAND_GREATER) | (1u << COMMAND_ROLL);
const NEEDS_NONE = (1u << COMMAND_NOTHING) | (1u << COMMAND_PUSH) | (1u << COMMAND_IN_NUMBER) | (1u << COMMAND_IN_CHAR);

var<private> block_here: Block;

fn direction_of(heading: u32) -> vec2u {
    let forward = select(1u, 0xFFFFFFFFu, heading >= 4u);
    return select(vec2u(forward, 0u), vec2u(0u, forward), (heading & 2u) != 0u);
}

fn command_between(left: u32, entered: u32) -> u32 {
    // x * 11 >> 5 is x / 3 for every colour, and spares a division.
    let hues = (vec2u(left, entered) * 11u) >> vec2u(5u);
    let shades = vec2u(left, entered) - hues * 3u;
    let hue_step = hues.y - hues.x + select(0u, 6u, hues.y < hues.x);
    return hue_step * 3u + shades.y - shades.x + select(0u, 3u, shades.y < shades.x);
}

// One try at leaving a block, or one run or turn of a slide.
fn move_on(analysis: Blocks, lower: vec2u, upper: vec2u) -> Effect {
    let left = block_here;
    let exit = block_exit(left, core.heading >> 1u, core.heading & 1u);
    // A slide turns at the end of its run, so it must first stand there.
    let glides = (left.colour == CODEL_WHITE) & any(exit != vec2u(core.x, core.y));
    let ahead = exit + select(direction_of(core.heading), vec2u(), glides);
    let entered = load_block(analysis, ahead);
    if (entered.colour == CODEL_BLACK) | (left.colour == CODEL_BLACK) {
        return turn_away(left.colour);
    }
    block_here = entered;
    core.x = ahead.x;
    core.y = ahead.y;
    if (left.colour != CODEL_WHITE) | (entered.colour != CODEL_WHITE) {
        enter_phase(PHASE_MOVE);
    }
    if entered.colour == CODEL_WHITE {
        return going_on();
    }
    core.command = select(command_between(left.colour, entered.colour), COMMAND_NOTHING, left.colour == CODEL_WHITE);
    return start_command(select(COMMAND_NOTHING, core.command, can_be_done(lower, upper)), left.size, lower, upper);
}

// `count` is the turns so far. A slide that retraces its route comes back to the corner in `spare.x`, which moves up
// after every power of two of them (Brent's method).
fn turn_away(colour: u32) -> Effect {
    let in_white = colour == CODEL_WHITE;
    let corner = SIGN_BIT | (core.heading << 24u) | (core.y << 12u) | core.x;
    let is_trapped = select(core.count == 7u, corner == spare.x, in_white) | (colour == CODEL_BLACK);
    let is_odd = core.count % 2u == 1u;
    core.heading = ((core.heading ^ u32(in_white | !is_odd)) + select(0u, 2u, in_white | is_odd)) % 8u;
    spare.x = select(spare.x, corner, (core.count & (core.count + 1u)) == 0u);
    core.count++;
    core.mode = select(core.mode, MODE_HALTED, is_trapped);
    var effect = going_on();
    effect.ends_step = is_trapped;
    return effect;
}

// As a magnitude, a negative depth is too deep too.
fn is_bad_depth(depth: vec2u) -> bool {
    return wide_is_below(wide(core.depth - 2u), depth);
}

fn can_be_done(lower: vec2u, upper: vec2u) -> bool {
    let command = core.command;
    let needed = 1u + ((NEEDS_TWO >> command) & 1u) - ((NEEDS_NONE >> command) & 1u);
    let by_zero = ((command == COMMAND_DIVIDE) | (command == COMMAND_MOD)) & wide_is_zero(upper);
    let too_deep = (command == COMMAND_ROLL) & is_bad_depth(lower) & (BAD_ROLLS_POP == 0u);
    let is_character = (upper.y == 0u) & (upper.x <= 0x10FFFFu) & ((upper.x >> 11u) != (0xD800u >> 11u));
    return (core.depth >= needed) & !by_zero & !too_deep & ((command != COMMAND_OUT_CHAR) | is_character);
}

// Does a command, or enters its phase. It picks its result by selects, since a branch costs more than they all do.
fn start_command(command: u32, size: u32, lower: vec2u, upper: vec2u) -> Effect {
    let is_sum = (command == COMMAND_ADD) | (command == COMMAND_SUBTRACT);
    let sum = checked_sum(lower, upper, command == COMMAND_SUBTRACT);
    let product = checked_product(lower, upper);
    var value = wide(u32(select(wide_is_zero(upper), wide_is_greater(lower, upper), command == COMMAND_GREATER)));
    value = select(value, wide(size), command == COMMAND_PUSH);
    value = select(value, upper, command == COMMAND_DUPLICATE);
    value = select(value, sum.value, is_sum);
    value = select(value, product.value, command == COMMAND_MULTIPLY);
    let fits = (sum.fits | !is_sum) & (product.fits | (command != COMMAND_MULTIPLY));

    core.heading ^= select(0u, upper.x & 1u, command == COMMAND_SWITCH);
    core.heading = (core.heading + select(0u, upper.x * 2u, command == COMMAND_POINTER)) % 8u;
    let divides = (command == COMMAND_DIVIDE) | (command == COMMAND_MOD) | (command == COMMAND_ROLL);
    core.phase = select(PHASE_MOVE, PHASE_DIVIDE, divides);
    core.phase = select(core.phase, PHASE_READ_NUMBER, command == COMMAND_IN_NUMBER);
    core.phase = select(core.phase, PHASE_READ_CHAR, command == COMMAND_IN_CHAR);
    core.phase = select(core.phase, PHASE_SPLIT_DIGITS, command == COMMAND_OUT_NUMBER);
    core.phase = select(core.phase, PHASE_WRITE_CHAR, command == COMMAND_OUT_CHAR);

    let takes_two = is_sum | (command == COMMAND_MULTIPLY) | (command == COMMAND_GREATER);
    let only_takes = (command == COMMAND_POP) | (command == COMMAND_POINTER) | (command == COMMAND_SWITCH);
    let writes = takes_two | (command == COMMAND_NOT) | (command == COMMAND_PUSH) | (command == COMMAND_DUPLICATE);
    let place = core.depth - select(u32(only_takes | (command == COMMAND_NOT)), 2u, takes_two);
    return Effect(true, place + u32(writes), writes, place, Checked(value, fits));
}

// Serves divide, mod and roll. Words divide at once, and wider magnitudes a bit a trip: `held` turns from the dividend
// into the quotient, `spare.xy` is the remainder, and `count` the bits done.
fn divide(lower: vec2u, upper: vec2u) -> Effect {
    let for_roll = core.command == COMMAND_ROLL;
    let dividend = select(lower, upper, for_roll);
    let divisor = select(upper, lower, for_roll);
    let magnitude = wide_magnitude(divisor);
    held = select(held, wide_magnitude(dividend), core.count == 0u);
    if (core.count | held.y | magnitude.y) == 0u {
        let quotient = held.x / max(magnitude.x, 1u);
        spare.x = held.x - quotient * magnitude.x;
        held.x = quotient;
        core.count = 64u;
    } else {
        let partial = wide_shifted(spare.xy, 1u) | wide(held.y >> 31u);
        let goes_in = !wide_is_below(partial, magnitude);
        spare = vec3u(select(partial, subtract_pairs(partial, magnitude), goes_in), 0u);
        held = wide_shifted(held, 1u) | wide(u32(goes_in));
        core.count++;
    }
    if core.count < 64u {
        return going_on();
    }
    let signs_differ = wide_is_negative(lower ^ upper);
    let modulus = select(spare.xy, subtract_pairs(magnitude, spare.xy), signs_differ & !wide_is_zero(spare.xy));
    if for_roll {
        return start_roll(select(lower.x, 0u, is_bad_depth(lower)), modulus.x);
    }
    let is_mod = core.command == COMMAND_MOD;
    let is_negative = select(signs_differ, wide_is_negative(upper), is_mod);
    return replacing(2u, with_sign(select(held, modulus, is_mod), is_negative));
}

// A roll that the cache can hold takes a trip for each entry. The commit does a deeper one for all entries at once.
fn start_roll(depth: u32, count: u32) -> Effect {
    var effect = dropping(2u);
    core.roll_depth = depth;
    core.roll_count = count;
    let moves = (depth != 0u) & (count != 0u);
    core.mode = select(core.mode, MODE_DEEP_ROLL, moves & (depth >= CACHE_ENTRIES));
    effect.ends_step = !moves | (depth >= CACHE_ENTRIES);
    enter_phase(PHASE_ROLL);
    return effect;
}

// Where the entry that ends up at `place` comes from. Both count from the bottom of the roll.
fn roll_origin(place: u32, depth: u32, count: u32) -> u32 {
    return place - count + select(0u, depth, place < count);
}

// The next entry to replace, and its origin.
fn roll_places() -> vec2u {
    return core.depth - core.roll_depth + vec2u(spare.x, roll_origin(spare.x, core.roll_depth, core.roll_count));
}

// Follows the roll's cycles. `spare.x` is the place to fill, `spare.y` its cycle's start, and `held` what was there.
fn roll_one(replaced: vec2u, incoming: vec2u) -> Effect {
    let place = roll_places().x;
    let origin = roll_origin(spare.x, core.roll_depth, core.roll_count);
    let closes = origin == spare.y;
    held = select(held, replaced, spare.x == spare.y);
    spare.y += u32(closes);
    spare.x = select(origin, spare.y, closes);
    core.count++;
    let moved = Checked(select(incoming, held, closes), true);
    return Effect(core.count == core.roll_depth, core.depth, true, place, moved);
}
