// The console as a function of UV: the screen above, the keys below. Lengths are in font pixels, colours in sRGB.

const CONSOLE_SIZE = vec2f(f32(CONSOLE_WIDTH), f32(CONSOLE_HEIGHT));
const KEYBOARD_CORNER = vec2f(f32(KEYBOARD_LEFT), f32(KEYBOARD_TOP));
const SLOT_SIZE = vec2f(f32(KEYBOARD_WIDTH / KEY_COLUMNS), f32(KEYBOARD_HEIGHT / KEY_ROWS));
// Between a picture that covers the screen and the row of the input.
const COVER_MARGIN = 8.0;
const LAMP_BITS = vec4u(0x7E7E7E00u, 0x7E7E7E7Eu, 0x7E7E7E7Eu, 0x007E7E7Eu);

// What lies under a point, and the tile to draw over it.
struct Surface {
    ground: vec3f,
    ink: vec3f,
    tile: u32,
    in_tile: vec2f,
    // How many times its size the tile is drawn.
    scale: f32,
}

// A pixel of the display, or a share of one.
struct Spot {
    centre: vec2f,
    extent: vec2f,
    share: f32,
    // The larger side of the whole pixel.
    pixel: f32,
}

// A key as it is drawn.
struct KeyCap {
    corner: vec2f,
    size: vec2f,
    down: bool,
    // For a key without a label.
    character: u32,
    // Of a single character, and at most of a word.
    scales: vec2f,
}

fn spot_at(uv: vec2f, uv_footprint: vec2f, size: vec2f) -> Spot {
    let extent = max(uv_footprint * size, vec2f(0.001));
    return Spot(clamp(uv * size, vec2f(0.0), size - 0.01), extent, 1.0, max(extent.x, extent.y));
}

// A pixel that is about as large as the font's, or larger, is drawn in parts: it may lie across four cells.
fn part_count(spot: Spot) -> u32 {
    return select(4u, 1u, minification(spot.pixel) == 0.0);
}

fn part_in_cell(spot: Spot, quarter: u32) -> Spot {
    if part_count(spot) == 1u {
        return spot;
    }
    let size = min(spot.extent, TILE_SIZE);
    let low = max(spot.centre - size / 2.0, vec2f(0.0));
    let edge = min((floor(low / TILE_SIZE) + 1.0) * TILE_SIZE, low + size);
    let is_second = (vec2u(quarter) & vec2u(1u, 2u)) != vec2u();
    let start = select(low, edge, is_second);
    let extent = select(edge, low + size, is_second) - start;
    return Spot(start + extent / 2.0, extent, extent.x * extent.y / (size.x * size.y), spot.pixel);
}

fn minification(pixel: f32) -> f32 {
    return saturate((pixel - 0.6) * 2.5);
}

fn palette(colour: u32) -> vec3f {
    return rom_texel(ROM_PALETTE + colour).rgb;
}

// The signed distance to a box with curved corners.
fn box_distance(at: vec2f, corner: vec2f, size: vec2f, radius: f32) -> f32 {
    let outside = abs(at - corner - size / 2.0) - size / 2.0 + radius;
    return length(max(outside, vec2f(0.0))) + min(max(outside.x, outside.y), 0.0) - radius;
}

fn inside(distance: f32, footprint: f32) -> f32 {
    return clamp(0.5 - distance / footprint, 0.0, 1.0);
}

fn pane_distance(at: vec2f, pane: vec4u) -> f32 {
    let margin = vec2f(6.0, 3.0);
    let size = vec2f(pane.zw) * TILE_SIZE + 2.0 * margin;
    return select(box_distance(at, vec2f(pane.xy) * TILE_SIZE - margin, size, 5.0), CONSOLE_SIZE.x, pane.z == 0u);
}

fn casing(at: vec2f) -> vec3f {
    return palette(COLOUR_CASE) * (1.15 - 0.35 * at.y / CONSOLE_SIZE.y);
}

fn screen_surface(at: vec2f, footprint: f32) -> Surface {
    let upper = min(pane_distance(at, TERMINAL_PANE), pane_distance(at, PROGRAM_PANE));
    let middle = min(pane_distance(at, MEMORY_PANE), pane_distance(at, REGISTER_PANE));
    let lower = min(min(pane_distance(at, INPUT_PANE), pane_distance(at, STATE_PANE)), pane_distance(at, MESSAGE_PANE));
    let to_pane = min(upper, min(middle, lower));
    let rimmed = mix(casing(at), palette(COLOUR_RIM), inside(to_pane - 1.0, footprint));

    // Text on the casing sits a little higher than its cell, clear of the pane under it.
    let on_casing = to_pane > 0.0;
    let in_cells = (at + vec2f(0.0, select(0.0, 6.0, on_casing))) / TILE_SIZE;
    let quad = load_screen(u32(in_cells.y) * SCREEN_COLUMNS + u32(in_cells.x));
    let cell = Cell(select(32u, quad.x, on_casing == (quad.w != 0u)), quad.y, quad.z);
    let in_tile = fract(in_cells) * TILE_SIZE;
    var ground = mix(rimmed, palette(cell.paper), inside(to_pane, footprint));
    let room = vec2f(CONSOLE_SIZE.x, f32(INPUT_PANE.y) * TILE_SIZE.y - COVER_MARGIN);
    let cover = machine_cover(at, room);
    if cover.a > 0.0 && at.y < room.y && current_control().loaded != 0u {
        // The program's output stays, over the picture.
        let is_output = !on_casing && pane_distance(at, TERMINAL_PANE) < 0.0;
        return Surface(cover.rgb, palette(cell.ink), select(32u, cell.tile, is_output), in_tile, 1.0);
    }
    let pane = machine_pane_at(vec2u(at / TILE_SIZE));
    if pane != NOWHERE && (current_control().loaded != 0u || TAKES_PICTURES != 0u) {
        let picture = machine_picture(pane, at - vec2f(pane_rect(pane).xy) * TILE_SIZE, footprint);
        ground = mix(ground, picture.rgb, picture.a);
    }
    return Surface(ground, palette(cell.ink), cell.tile, in_tile, 1.0);
}

fn cap_surface(at: vec2f, footprint: f32, key: KeySlot, cap: KeyCap, behind: vec3f) -> Surface {
    let top = cap.corner + vec2f(0.0, select(0.0, 2.0, cap.down));
    let colour = palette(select(key.colour, COLOUR_ACCENT, cap.down)) * (1.1 - 0.2 * (at.y - top.y) / cap.size.y);
    let to_side = box_distance(at, cap.corner + vec2f(0.0, 3.0), cap.size, 6.0);
    let under = mix(behind, colour * 0.45, inside(to_side, footprint));
    let ground = mix(under, colour, inside(box_distance(at, top, cap.size, 6.0), footprint));

    let tiles = select(rom_word(key.label), 1u, key.label == 0u);
    let fitting = (cap.size.x - 8.0) / (f32(tiles) * TILE_SIZE.x);
    let scale = select(min(cap.scales.y, fitting), cap.scales.x, tiles == 1u);
    let in_label = (at - top - cap.size / 2.0) / scale + TILE_SIZE * vec2f(f32(tiles), 1.0) / 2.0;
    let column = u32(max(in_label.x, 0.0) / TILE_SIZE.x);
    let tile = select(rom_word(key.label + 1u + column), cap.character, key.label == 0u);
    let on_label = all(in_label >= vec2f(0.0)) && in_label.y < TILE_SIZE.y && column < tiles;
    let ink = palette(select(COLOUR_LEGEND, COLOUR_PAPER, cap.down));
    return Surface(ground, ink, select(32u, tile, on_label), fract(in_label / TILE_SIZE) * TILE_SIZE, scale);
}

fn keyboard_surface(at: vec2f, footprint: f32) -> Surface {
    let slot = min(vec2u(max(at - KEYBOARD_CORNER, vec2f(0.0)) / SLOT_SIZE), vec2u(KEY_COLUMNS, KEY_ROWS) - 1u);
    let key = key_in_table(ROM_KEYS, slot.y * KEY_COLUMNS + slot.x);
    let touch = current_touch();
    let down = touch.held == key.first_slot || (key.code == KEY_SHIFT && touch.shifted != 0u)
        || (key.code == KEY_EDIT && current_control().editing != 0u);

    let corner = KEYBOARD_CORNER + vec2f(vec2u(key.first_slot % KEY_COLUMNS, slot.y)) * SLOT_SIZE + vec2f(4.0, 2.0);
    let size = SLOT_SIZE * vec2f(f32(key.slots), 1.0) - vec2f(8.0, 8.0);
    let character = select(key.code, key.shifted_code, touch.shifted != 0u);
    return cap_surface(at, footprint, key, KeyCap(corner, size, down, character, vec2f(2.0, 1.5)), casing(at));
}

// The spot's share of the light. Adding up light rather than colours keeps thin strokes as bright as thick ones.
fn surface_light(surface: Surface, spot: Spot) -> vec3f {
    if surface.tile == 32u {
        return surface.ground * surface.ground * spot.share;
    }
    let minified = minification(spot.pixel / surface.scale);
    let is_lamp = surface.tile == TILE_LAMP;
    let bits = select(rom_quad(ROM_FONT + surface.tile * 4u), LAMP_BITS, is_lamp);
    var inked = tile_coverage(bits, surface.in_tile, spot.extent / surface.scale, minified);
    if is_lamp {
        let to_lamp = box_distance(surface.in_tile, vec2f(1.0, 1.0), vec2f(6.0, 14.0), 1.5);
        inked = mix(inside(to_lamp, spot.pixel), inked, minified);
    }
    return mix(surface.ground * surface.ground, surface.ink * surface.ink, inked) * spot.share;
}

fn display_colour(light: vec3f) -> vec4f {
    return vec4f(sqrt(light), 1.0);
}

fn screen_light(spot: Spot) -> vec3f {
    var light = vec3f();
    for (var quarter = 0u; quarter < part_count(spot); quarter++) {
        let part = part_in_cell(spot, quarter);
        if part.share > 0.0001 {
            light += surface_light(screen_surface(part.centre, max(part.extent.x, part.extent.y)), part);
        }
    }
    return light;
}

@fragment
fn draw_console(@location(0) uv: vec2f) -> @location(0) vec4f {
    let spot = spot_at(uv, fwidth(uv), CONSOLE_SIZE);
    if spot.centre.y < KEYBOARD_CORNER.y {
        return display_colour(screen_light(spot));
    }
    return display_colour(surface_light(keyboard_surface(spot.centre, spot.pixel), spot));
}
