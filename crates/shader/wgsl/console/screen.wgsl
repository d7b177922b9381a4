// Lays the console's screen out as a grid of character cells, so that the display has little to do for each pixel.

// Each pane's first column and row, and its size in cells.
const TERMINAL_PANE = vec4u(3u, 4u, TERMINAL_COLUMNS, TERMINAL_ROWS);
const SOURCE_PANE = vec4u(86u, 4u, SOURCE_COLUMNS, SOURCE_ROWS);
const MEMORY_PANE = vec4u(3u, 30u, MEMORY_COLUMNS, 8u);
const REGISTER_PANE = vec4u(86u, 30u, SOURCE_COLUMNS, 8u);
const INPUT_PANE = vec4u(3u, 39u, TERMINAL_COLUMNS, 1u);
const STATE_PANE = vec4u(86u, 39u, SOURCE_COLUMNS, 1u);
const MESSAGE_PANE = vec4u(3u, 41u, 138u, 1u);
const TITLE_ROW = 1u;

const MEMORY_COLUMNS = 80u;
const REGISTER_BITS_COLUMN = 11u;
const SPEED_COLUMN = 30u;
const ROWS_ABOVE_FOCUS = 8u;

// A tile that the display draws as one bit: a lamp in the cell's ink.
const TILE_LAMP = 0xFFFFu;

struct Cell {
    tile: u32,
    ink: u32,
    paper: u32,
}

// A text of the ROM to show in a cell, with the numbers for its blanks.
struct Caption {
    text: u32,
    column: u32,
    numbers: vec3u,
}

fn in_pane(at: vec2u, pane: vec4u) -> bool {
    return all(at - pane.xy < pane.zw);
}

fn screen_cell(at: vec2u) -> Cell {
    let quad = load_screen(at.y * SCREEN_COLUMNS + at.x);
    return Cell(quad.x, quad.y, quad.z);
}

// The source offset that the view follows.
fn source_focus(control: Control) -> u32 {
    return select(load_port_record().position, control.cursor, control.editing != 0u);
}

// Quad n is the start of row n of the source view, or NOWHERE. The view stays put while it holds the focus.
fn find_rows(row: u32) -> vec4u {
    let control = current_control();
    let focus = source_focus(control);
    let old_top = select(0u, load_source_rows(0u).x, load_source_rows(0u).y == MAGIC);
    let stays = focus == NOWHERE || (focus >= old_top && focus < load_source_rows(SOURCE_ROWS).x);
    var start = min(select(focus, old_top, stays), control.source_bytes);
    for (var above = 0u; above <= select(ROWS_ABOVE_FOCUS, 0u, stays); above++) {
        start = row_start(start - u32(above > 0u && start > 0u));
    }
    for (var passed = 0u; passed < min(row, SOURCE_ROWS) && start != NOWHERE; passed++) {
        start = row_after(start, control.source_bytes);
    }
    return vec4u(start, MAGIC, 0u, 0u);
}

fn source_character(position: u32) -> u32 {
    let lead = source_byte(position);
    let more = continuation_count(lead);
    var code = lead & (0x7Fu >> more);
    for (var next = position + 1u; next <= position + more; next++) {
        code = (code << 6u) | (source_byte(next) & 0x3Fu);
    }
    return code;
}

// A cell for a character, with a faint ↵ for a newline and nothing for the other control codes.
fn character_cell(code: u32, right_half: u32, ink: u32, paper: u32) -> Cell {
    let tile = character_tile(select(max(code, 32u), 0x21B5u, code == NEWLINE)) + right_half;
    return Cell(tile, select(ink, COLOUR_FAINT, code == NEWLINE), paper);
}

fn source_cell(at: vec2u, control: Control, port: Port) -> Cell {
    let start = load_source_rows(at.y).x;
    let end = select(min(load_source_rows(at.y + 1u).x, control.source_bytes + 1u), 0u, start == NOWHERE);
    var position = start;
    var column = 0u;
    var code = 0u;
    for (; position < end && position - start < SOURCE_COLUMNS; position++) {
        code = source_character(position);
        let width = select(character_width(code), 0u, continues_character(source_byte(position)));
        if column + width > at.x {
            break;
        }
        column += width;
    }
    if position >= end {
        return Cell(32u, COLOUR_INK, COLOUR_PAPER);
    }
    var cell = character_cell(code, at.x - column, machine_source_colour(code), COLOUR_PAPER);
    if position == port.position && port.message != 0u {
        cell = Cell(cell.tile, COLOUR_PAPER, COLOUR_ALARM);
    }
    if position == source_focus(control) && (control.editing != 0u || port.message == 0u) {
        cell = Cell(cell.tile, COLOUR_PAPER, COLOUR_ACCENT);
    }
    return cell;
}

fn output_cell(at: vec2u, port: Port) -> Cell {
    let state = load_terminal_record();
    let word = terminal_cell(at.y, at.x);
    var cell = character_cell(word & CODE_MASK, word >> 31u, (word >> 21u) & 31u, (word >> 26u) & 31u);
    if all(at == vec2u(state.column, state.row)) && state.cursor_hidden == 0u && port.state == STATE_WANTS_INPUT {
        cell = Cell(cell.tile, COLOUR_PAPER, COLOUR_INK);
    }
    return cell;
}

// The latest input, dimmed where the machine has read it.
fn input_cell(column: u32) -> Cell {
    let input = load_input_record();
    let index = max(input.received, INPUT_PANE.z - 8u) - (INPUT_PANE.z - 8u) + column;
    let byte = input_byte(index);
    let ink = select(COLOUR_INK, COLOUR_DIM, index < current_status().bytes_read);
    var code = select(byte, 0xB7u, byte > 126u || (byte < 32u && byte != NEWLINE));
    if index >= input.received {
        code = select(32u, 0x25A0u, index == input.received && input.ended != 0u);
    }
    return character_cell(code, 0u, ink, COLOUR_PAPER);
}

fn lamp(bit: u32, paper: u32) -> Cell {
    return Cell(TILE_LAMP, select(COLOUR_BIT_OFF, COLOUR_BIT_ON, (bit & 1u) != 0u), paper);
}

// The tile that a caption puts in its column. A text is its length, then a word for each tile or blank.
fn caption_tile(caption: Caption) -> u32 {
    let length = select(rom_word(caption.text), 0u, caption.text == 0u);
    var column = caption.column;
    var tile = 32u;
    for (var index = 1u; index <= min(length, SCREEN_COLUMNS); index++) {
        let word = rom_word(caption.text + index);
        let number = lane(vec4u(caption.numbers, 0u), word);
        let width = select(1u, digit_count(number), word >= TEXT_BLANK);
        if column < width {
            tile = select(word, 0x30u + number / power_of_ten(width - 1u - column) % 10u, word >= TEXT_BLANK);
            break;
        }
        column -= width;
    }
    return tile;
}

fn digit_count(number: u32) -> u32 {
    let low = vec4u(vec4u(number) >= vec4u(10u, 100u, 1000u, 10000u));
    let high = vec4u(vec4u(number) >= vec4u(100000u, 1000000u, 10000000u, 100000000u));
    let both = low + high;
    return 1u + both.x + both.y + both.z + both.w + u32(number >= 1000000000u);
}

fn power_of_ten(exponent: u32) -> u32 {
    return lane(vec4u(1u, 10u, 100u, 1000u), exponent) * lane(vec4u(1u, 10000u, 100000000u, 1u), exponent / 4u);
}

fn state_text(state: u32) -> u32 {
    let early = vec4u(TEXT_RUNNING, TEXT_PAUSED, TEXT_EDITING, TEXT_WANTS_INPUT);
    return lane(select(early, vec4u(TEXT_HALTED, TEXT_LIMIT, TEXT_ERROR, 0u), state >= 4u), state);
}

fn heading(at: vec2u) -> u32 {
    let right = at.x >= SOURCE_PANE.x;
    var text = 0u;
    if at.y == TITLE_ROW {
        text = select(TEXT_TITLE, TEXT_MACHINE, right);
    } else if at.y + 1u == TERMINAL_PANE.y {
        text = select(TEXT_OUTPUT, TEXT_SOURCE, right);
    } else if at.y + 1u == MEMORY_PANE.y {
        text = select(TEXT_MEMORY, TEXT_REGISTERS, right);
    }
    return text;
}

fn compose(index: u32) -> vec4u {
    let at = vec2u(index % SCREEN_COLUMNS, index / SCREEN_COLUMNS);
    let control = current_control();
    let port = load_port_record();
    var cell = Cell(32u, COLOUR_DIM, COLOUR_PAPER);
    var caption = Caption(0u, at.x - select(TERMINAL_PANE.x, SOURCE_PANE.x, at.x >= SOURCE_PANE.x), vec3u());
    let column = caption.column;
    if in_pane(at, TERMINAL_PANE) {
        cell = output_cell(at - TERMINAL_PANE.xy, port);
    } else if in_pane(at, SOURCE_PANE) {
        cell = source_cell(at - SOURCE_PANE.xy, control, port);
    } else if in_pane(at, MEMORY_PANE) {
        let byte = machine_memory(column);
        cell = lamp(byte.x >> (7u - (at.y - MEMORY_PANE.y)), select(COLOUR_PAPER, COLOUR_ACCENT, byte.y != 0u));
    } else if in_pane(at, REGISTER_PANE) {
        let named = machine_register(at.y - REGISTER_PANE.y);
        let bit = column - REGISTER_BITS_COLUMN;
        if column < REGISTER_BITS_COLUMN {
            caption.text = named.x;
        } else if bit < 32u {
            cell = lamp(named.y >> (31u - bit), COLOUR_PAPER);
        } else {
            cell.ink = COLOUR_INK;
            caption = Caption(TEXT_NUMBER, column + digit_count(named.y) - REGISTER_PANE.z, vec3u(named.y));
        }
    } else if in_pane(at, INPUT_PANE) && column >= 7u {
        cell = input_cell(column - 7u);
    } else if in_pane(at, INPUT_PANE) {
        caption.text = TEXT_INPUT;
    } else if in_pane(at, STATE_PANE) && column >= SPEED_COLUMN {
        let text = select(TEXT_SLOW_SPEED, TEXT_FULL_SPEED, control.speed == SPEED_FULL);
        caption = Caption(text, column - SPEED_COLUMN, vec3u(steps_a_second(control.speed)));
    } else if in_pane(at, STATE_PANE) {
        cell.ink = select(COLOUR_ACCENT, COLOUR_ALARM, port.state == STATE_ERROR);
        caption.text = state_text(port.state);
    } else if in_pane(at, MESSAGE_PANE) {
        let hint = select(TEXT_RUN_HINT, TEXT_EDIT_HINT, control.editing != 0u);
        let numbers = vec3u(port.line, port.column, port.detail);
        cell.ink = select(COLOUR_ALARM, COLOUR_DIM, port.message == 0u);
        caption = Caption(select(port.message, hint, port.message == 0u), at.x - MESSAGE_PANE.x, numbers);
    } else {
        cell.ink = select(COLOUR_LABEL, COLOUR_ACCENT, at.y == TITLE_ROW);
        caption.text = heading(at);
    }
    return vec4u(select(cell.tile, caption_tile(caption), caption.text != 0u), cell.ink, cell.paper, 0u);
}
