// The panes of many cores: the shared picture, a lamp for each core, and one core's instruction and registers.

const LEGEND_ROW = 7u;
const LEGEND_COLUMNS = 16u;
const LAMP_KINDS = 5u;
const WIDEST_PICTURE = 0xFFFFu;

// Writes show at once, though no core sees them before the barrier.
fn live_cell(offset: u32) -> u32 {
    return select(0u, coming_value(shared_cell(min(offset, SHARED_CELLS - 1u))).x, offset < SHARED_CELLS);
}

// Zero unless the cells describe a picture that lies within shared memory.
fn framebuffer_size() -> vec2u {
    let size = vec2u(live_cell(FRAME_WIDTH), live_cell(FRAME_HEIGHT) & ~FRAME_COVERS);
    let room = SHARED_CELLS - min(live_cell(FRAME_START), SHARED_CELLS);
    return select(vec2u(), size, all(size - 1u < vec2u(WIDEST_PICTURE)) && size.x * size.y <= room);
}

fn machine_heading(pane: u32) -> Content {
    let size = framebuffer_size();
    if pane != PANE_PROGRAM {
        let text = select(TEXT_ONE_TABLE, TEXT_TABLES, pane == PANE_MEMORY);
        return text_content(text, 0u, vec3u(select(last_core_number(), CORES, pane == PANE_MEMORY)), COLOUR_LABEL);
    }
    if size.x == 0u {
        return library_heading();
    }
    return text_content(TEXT_PICTURE, 0u, vec3u(size, 0u), COLOUR_LABEL);
}

// The registers' pane starts with a line of the listing. Without a picture, the large pane shows the lands.
fn shows_library(pane: u32, row: u32) -> bool {
    return select(pane == PANE_REGISTERS && row == 0u, framebuffer_size().x == 0u, pane == PANE_PROGRAM);
}

fn legend_entry(column: u32) -> Entry {
    let kind = column / LEGEND_COLUMNS;
    let waits = vec4u(TEXT_LAMP_RUNNING, TEXT_LAMP_BARRIER, TEXT_LAMP_FETCH, TEXT_LAMP_HALTED);
    let text = select(lane(waits, kind), TEXT_LAMP_FAILED, kind == LAMP_KINDS - 1u);
    return text_entry(text, column % LEGEND_COLUMNS - 3u, vec3u(), COLOUR_DIM);
}

fn pane_entry(pane: u32, at: vec2u) -> Entry {
    if shows_library(pane, at.y) {
        return library_entry(at + vec2u(0u, select(0u, LAND_ROWS, pane == PANE_REGISTERS)));
    }
    if pane == PANE_MEMORY && at.y == LEGEND_ROW {
        return legend_entry(at.x);
    }
    if pane != PANE_REGISTERS {
        return blank_entry();
    }
    if at.y == 7u {
        return tally_entry(at.x);
    }
    return register_entry(at.y - 1u + at.x / 29u * 6u, at.x % 29u, 26u, 4u);
}

fn shared_picture(at: vec2f, room: vec2f) -> vec4f {
    let size = framebuffer_size();
    let scales = room / vec2f(size);
    let in_picture = (at - room / 2.0) / min(scales.x, scales.y) + vec2f(size) / 2.0;
    let pixel = min(vec2u(max(in_picture, vec2f(0.0))), size - 1u);
    let colour = colour_of_hex(live_cell(live_cell(FRAME_START) + pixel.y * size.x + pixel.x));
    return vec4f(colour, f32(all(in_picture >= vec2f(0.0)) && all(in_picture < vec2f(size))));
}

// In the order of the legend.
fn lamp_kind(mode: u32) -> u32 {
    let waiting = select(select(0u, 2u, mode == MODE_FETCHING), 1u, mode == MODE_AT_BARRIER);
    return select(select(waiting, 3u, has_halted(mode)), 4u, has_failed(mode));
}

// A core is a little card, which is tapped while it waits. `at` is from its middle.
fn core_lamp(kind: u32, at: vec2f, side: f32, footprint: f32) -> vec4f {
    let colour = tint_by_colour(kind, vec4u(0x58D878, 0x4F9FF0, 0xFFD060, 0x66717F), vec2u(0xFF5048));
    let size = side * select(vec2f(0.62, 0.86), vec2f(0.86, 0.62), kind == 1u || kind == 2u);
    let distance = box_distance(at, -size / 2.0, size, side / 10.0);
    return vec4f(colour * (1.0 - 0.25 * inside(distance + side / 10.0, footprint)), inside(distance, footprint));
}

fn lamps_picture(at: vec2f, footprint: f32) -> vec4f {
    let legend_top = f32(LEGEND_ROW) * TILE_SIZE.y;
    if at.y >= legend_top {
        let width = f32(LEGEND_COLUMNS) * TILE_SIZE.x;
        let in_entry = vec2f(fract(at.x / width) * width, at.y - legend_top);
        return core_lamp(u32(at.x / width), in_entry - 9.0, 14.0, footprint);
    }
    let side = f32(LAMP_SIDE);
    let grid = vec2f(vec2u(LAMPS_ACROSS, (CORES + LAMPS_ACROSS - 1u) / LAMPS_ACROSS));
    let in_grid = (at - vec2f(pane_size(PANE_MEMORY).x, legend_top) / 2.0) / side + grid / 2.0;
    let slot = vec2u(max(in_grid, vec2f(0.0)));
    let core = slot.y * LAMPS_ACROSS + slot.x;
    let drawn = core_lamp(lamp_kind(core_record(core % CORES).mode), (fract(in_grid) - 0.5) * side, side, footprint);
    return select(vec4f(), drawn, all(in_grid >= vec2f(0.0)) && slot.x < LAMPS_ACROSS && core < CORES);
}

fn machine_picture(pane: u32, at: vec2f, footprint: f32) -> vec4f {
    if shows_library(pane, u32(at.y / TILE_SIZE.y)) {
        let skipped_rows = select(0u, LAND_ROWS, pane == PANE_REGISTERS);
        return library_picture(at + vec2f(0.0, f32(skipped_rows)) * TILE_SIZE, footprint);
    }
    if pane == PANE_MEMORY {
        return lamps_picture(at, footprint);
    }
    if pane == PANE_PROGRAM {
        return shared_picture(at, pane_size(PANE_PROGRAM));
    }
    return vec4f();
}

fn machine_cover(at: vec2f, room: vec2f) -> vec4f {
    if (live_cell(FRAME_HEIGHT) & FRAME_COVERS) == 0u || framebuffer_size().x == 0u {
        return vec4f();
    }
    let picture = shared_picture(at, room);
    return vec4f(picture.rgb * picture.a, 1.0);
}
