// What the console shows of Piet: the painting with its pointer, the stack, and the registers.
// Lengths are in font pixels.

const STACK_COLUMN_CELLS = 27u;
const PLACE_CELLS = 3u;
// As wide as −2⁶³.
const NUMBER_CELLS = 20u;
const VALUE_COLUMN = 11u;
const SECOND_HALF = 30u;

// The pointer stays this large on however fine a painting.
const POINTER_RADIUS = 7.0;
const LARGEST_CODEL = 48.0;
const PROGRESS_BAR = vec2f(240.0, 10.0);

// The machine's record, or a fresh one until it has joined the session.
fn shown_core() -> Core {
    var state = load_core_record();
    if state.session != current_control().session {
        state = Core();
    }
    return state;
}

fn fit_viewport(index: u32) -> vec4u {
    let b = current_analysis();
    let state = shown_core();
    let percent = select(min(b.stages_done * 100u / blocks_stages(b), 99u), 100u, is_ready(b) || b.serial == 0u);
    let shown = Viewport(b.width, b.height, state.x, state.y, state.heading, percent, b.codel_size, b.unknown_colours);
    return pack_viewport(shown, index);
}

fn machine_heading(pane: u32) -> Content {
    let viewport = load_viewport_record();
    var text = select(TEXT_PAINTING, TEXT_NO_PAINTING, viewport.width == 0u);
    var numbers = vec3u(viewport.width, viewport.height, viewport.codel_size);
    if pane == PANE_MEMORY {
        text = TEXT_STACK;
        numbers = vec3u(shown_core().depth, STACK_ENTRIES, 0u);
    } else if pane == PANE_REGISTERS {
        text = select(TEXT_REGISTERS, TEXT_REGISTERS_AND_NOTE, viewport.unknown_colours != 0u);
    } else if viewport.percent < 100u {
        text = TEXT_READING;
        numbers = vec3u(viewport.percent);
    }
    return text_content(text, 0u, numbers, COLOUR_LABEL);
}

fn machine_content(pane: u32, at: vec2u) -> Content {
    let state = shown_core();
    if pane == PANE_MEMORY {
        return stack_content(state, at);
    }
    if pane == PANE_REGISTERS {
        return pointer_content(state, at);
    }
    return blank_content();
}

// From the top down, in columns.
fn stack_content(state: Core, at: vec2u) -> Content {
    let below_top = at.x / STACK_COLUMN_CELLS * pane_rect(PANE_MEMORY).w + at.y;
    let column = at.x % STACK_COLUMN_CELLS;
    let from_right = PLACE_CELLS + NUMBER_CELLS - column;
    if below_top >= state.depth || from_right > PLACE_CELLS + NUMBER_CELLS {
        return blank_content();
    }
    if column < PLACE_CELLS {
        return number_content(below_top + 1u, column, PLACE_CELLS, COLOUR_FAINT);
    }
    let code = number_character(stack_entry(state.depth - 1u - below_top), from_right);
    return cell_content(character_cell(code, 0u, select(COLOUR_INK, COLOUR_ACCENT, below_top == 0u), COLOUR_PAPER));
}

fn number_character(value: vec2u, from_right: u32) -> u32 {
    var rest = wide_magnitude(value);
    var passed = 0u;
    for (; passed < from_right && (passed == 0u || !wide_is_zero(rest)); passed++) {
        rest = split_digit(rest).xy;
    }
    let before_digits = select(32u, MINUS, wide_is_negative(value) && passed == from_right);
    return select(before_digits, ZERO + split_digit(rest).z, from_right == 0u || !wide_is_zero(rest));
}

// Three rows of two fields.
fn pointer_content(state: Core, at: vec2u) -> Content {
    let is_second = at.x >= SECOND_HALF;
    let column = at.x - select(0u, SECOND_HALF, is_second);
    if column < VALUE_COLUMN {
        let first_labels = vec4u(TEXT_CODEL, TEXT_COMMAND, TEXT_STEPS, 0u);
        let labels = select(first_labels, vec4u(TEXT_DP, TEXT_CC, TEXT_STALLS, 0u), is_second);
        return text_content(lane(labels, at.y), column, vec3u(), COLOUR_DIM);
    }
    let direction = lane(vec4u(TEXT_DP_RIGHT, TEXT_DP_DOWN, TEXT_DP_LEFT, TEXT_DP_UP), state.heading / 2u);
    let chooser = select(TEXT_CC_LEFT, TEXT_CC_RIGHT, state.heading % 2u == 1u);
    let steps = select(TEXT_NUMBER, TEXT_MILLIONS, state.steps_high != 0u);
    let first_texts = vec4u(TEXT_PLACE, rom_word(ROM_COMMANDS + state.command), steps, 0u);
    let texts = select(first_texts, vec4u(direction, chooser, TEXT_NUMBER, 0u), is_second);
    let count = select(shown_steps(core_steps(state)), state.stalls, is_second);
    let numbers = select(vec3u(count), vec3u(state.x, state.y, 0u), at.y == 0u);
    return text_content(lane(texts, at.y), column - VALUE_COLUMN, numbers, COLOUR_INK);
}

// In millions, once they pass a word.
fn shown_steps(steps: vec2u) -> u32 {
    let thousands = split_digit(split_digit(split_digit(steps).xy).xy).xy;
    return select(steps.x, split_digit(split_digit(split_digit(thousands).xy).xy).x, steps.y != 0u);
}

fn codel_rgb(colour: u32) -> vec3f {
    let hue = colour / 3u;
    // Red, green and blue are each strong in three hues running.
    let strong = (vec3u(hue) + vec3u(1u, 5u, 3u)) % 6u < vec3u(3u);
    let levels = select(vec2f(0.0, 1.0), vec2f(192.0 / 255.0), vec2u(colour % 3u) == vec2u(0u, 2u));
    let chromatic = select(levels.xxx, levels.yyy, strong);
    return select(chromatic, vec3f(f32(colour == CODEL_WHITE)), colour >= CODEL_WHITE);
}

// `under` has its colour multiplied by its opacity, as the result has.
fn painted(under: vec4f, colour: vec3f, opacity: f32) -> vec4f {
    return mix(under, vec4f(colour, 1.0), opacity);
}

// An arrowhead along the direction pointer, with its wing on the chooser's side lit. `at` is in its radii.
fn with_pointer(under: vec4f, at: vec2f, heading: u32, footprint: f32) -> vec4f {
    let forward = vec2f(bitcast<vec2i>(direction_of(heading)));
    let ahead = dot(at, forward);
    let to_right = dot(at, vec2f(-forward.y, forward.x));
    let distance = max(ahead * 0.5 + abs(to_right) * 0.866 - 0.45, -0.6 - ahead + 0.4 * (0.85 - abs(to_right)));
    let is_lit = inside(select(to_right, -to_right, heading % 2u == 1u), footprint);
    let haloed = painted(under, vec3f(1.0), inside(distance - 0.3, footprint));
    let outlined = painted(haloed, vec3f(0.0), inside(distance - 0.18, footprint));
    return painted(outlined, mix(vec3f(0.25), vec3f(1.0), is_lit), inside(distance, footprint));
}

fn with_progress(under: vec4f, from_centre: vec2f, percent: u32, footprint: f32) -> vec4f {
    let to_bar = box_distance(from_centre, -PROGRESS_BAR / 2.0, PROGRESS_BAR, PROGRESS_BAR.y / 2.0);
    let is_done = from_centre.x / PROGRESS_BAR.x + 0.5 < f32(percent) / 100.0;
    return painted(under * 0.35, palette(select(COLOUR_RIM, COLOUR_ACCENT, is_done)), inside(to_bar, footprint));
}

fn machine_picture(pane: u32, at: vec2f, footprint: f32) -> vec4f {
    let viewport = load_viewport_record();
    if pane != PANE_PROGRAM || viewport.width == 0u {
        return vec4f();
    }
    let size = vec2f(vec2u(viewport.width, viewport.height));
    let room = (pane_size(pane) - 2.0 * POINTER_RADIUS) / size;
    let scale = min(min(room.x, room.y), LARGEST_CODEL);
    let pixel = max(footprint, 0.001);
    let from_centre = at - pane_size(pane) / 2.0;
    let in_codels = from_centre / scale + size / 2.0;
    let to_edge = box_distance(from_centre, -size * scale / 2.0, size * scale, 0.0);
    let codel = codel_colour(current_analysis(), vec2u(clamp(in_codels, vec2f(0.0), size - 0.5)));

    var colour = painted(vec4f(), palette(COLOUR_RIM), inside(to_edge - 1.0, pixel));
    colour = painted(colour, codel_rgb(codel), inside(to_edge, pixel));
    if viewport.percent < 100u {
        colour = with_progress(colour, from_centre, viewport.percent, pixel);
    } else {
        let radius = max(POINTER_RADIUS, scale * 0.45);
        let from_pointer = (in_codels - vec2f(vec2u(viewport.x, viewport.y)) - 0.5) * scale;
        colour = with_pointer(colour, from_pointer / radius, viewport.heading, pixel / radius);
    }
    return vec4f(colour.rgb / max(colour.a, 0.001), colour.a);
}

fn machine_cover(at: vec2f, room: vec2f) -> vec4f {
    return vec4f();
}
