// What both Brainfuck machines show: the source, a page of the tape as bits, and eight registers. Each defines
//
//   machine_register(row) -> vec2u      a text and a value
//   machine_memory(column) -> vec2u     a byte, and whether to mark it

const MEMORY_COLUMNS = 80u;

fn machine_heading(pane: u32) -> Content {
    return text_content(lane(vec4u(TEXT_SOURCE, TEXT_MEMORY, TEXT_REGISTERS, 0u), pane), 0u, vec3u(), COLOUR_LABEL);
}

fn machine_content(pane: u32, at: vec2u) -> Content {
    if pane == PANE_PROGRAM {
        return cell_content(source_cell(at));
    }
    if pane == PANE_MEMORY {
        let byte = machine_memory(at.x);
        return cell_content(lamp(byte.x >> (7u - at.y), select(COLOUR_PAPER, COLOUR_ACCENT, byte.y != 0u)));
    }
    let named = machine_register(at.y);
    return register_content(named.x, named.y, at.x, pane_rect(PANE_REGISTERS).z);
}

fn machine_picture(pane: u32, at: vec2f, footprint: f32) -> vec4f {
    return vec4f();
}

fn machine_source_colour(code: u32) -> u32 {
    var colour = COLOUR_DIM;
    if is_add(code) {
        colour = COLOUR_INK;
    } else if is_move(code) {
        colour = COLOUR_BRIGHT_CYAN;
    } else if code == OPEN || code == CLOSE {
        colour = COLOUR_BRIGHT_YELLOW;
    } else if code == DOT || code == COMMA {
        colour = COLOUR_BRIGHT_MAGENTA;
    }
    return colour;
}

fn machine_cover(at: vec2f, room: vec2f) -> vec4f {
    return vec4f();
}
