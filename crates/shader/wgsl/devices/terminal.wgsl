// The text terminal, by tick and commit: one pass reads output serially and turns each byte into a stroke, and the
// next has every cell look for the strokes that cover it. Rows form a ring, so scrolling moves no cell.
//
// A cell is a word: a code point (21 bits), then its ink and its paper (5 bits each), and a bit for the right half of
// a wide character. A stroke first blanks a range of cells, then writes one character.

const TERMINAL_CELLS = TERMINAL_COLUMNS * TERMINAL_ROWS;
const CODE_MASK = 0x1FFFFFu;
const RIGHT_HALF = 0x80000000u;
const REPLACEMENT = 0xFFFDu;
const ESCAPE = 27u;
const MOST_PARAMETERS = 12u;

const READING_TEXT = 0u;
const READING_CHARACTER = 1u;
const READING_ESCAPE = 2u;
const READING_SEQUENCE = 3u;
const READING_PRIVATE_SEQUENCE = 4u;
const READING_STRING = 5u;

const BOLD = 1u;
const REVERSE = 2u;

var<private> terminal: Terminal;
var<private> stroke: Stroke;

fn terminal_taken(session: u32) -> u32 {
    let state = load_terminal_record();
    return select(0u, state.taken, state.session == session);
}

fn ring_cell(state: Terminal, row: u32, column: u32) -> u32 {
    return (state.top + row) % TERMINAL_ROWS * TERMINAL_COLUMNS + column;
}

fn terminal_cell(row: u32, column: u32) -> u32 {
    let cell = ring_cell(load_terminal_record(), row, column);
    return lane(load_terminal_cells(cell / 4u), cell);
}

fn blank(row: u32, column: u32, count: u32) {
    stroke.blank_start = ring_cell(terminal, row, column);
    stroke.blank_count = count;
}

fn write_cell(code: u32, width: u32) {
    let ink = select(terminal.ink, terminal.ink + 8u, (terminal.style & BOLD) != 0u && terminal.ink < 8u);
    let colours = select(ink | (terminal.paper << 5u), terminal.paper | (ink << 5u), (terminal.style & REVERSE) != 0u);
    stroke.write_start = ring_cell(terminal, terminal.row, terminal.column);
    stroke.write_count = width;
    stroke.cell = code | (colours << 21u);
}

fn new_line() {
    terminal.column = 0u;
    if terminal.row + 1u < TERMINAL_ROWS {
        terminal.row++;
    } else {
        terminal.top = (terminal.top + 1u) % TERMINAL_ROWS;
        blank(terminal.row, 0u, TERMINAL_COLUMNS);
    }
}

fn print(code: u32) {
    let width = character_width(code);
    if terminal.column + width > TERMINAL_COLUMNS {
        new_line();
    }
    write_cell(code, width);
    terminal.column += width;
}

fn reset_colours() {
    terminal.ink = COLOUR_INK;
    terminal.paper = COLOUR_PAPER;
    terminal.style = 0u;
}

fn reset_terminal() {
    terminal.row = 0u;
    terminal.column = 0u;
    terminal.cursor_hidden = 0u;
    reset_colours();
    blank(0u, 0u, TERMINAL_CELLS);
}

fn move_cursor(row: i32, column: i32) {
    terminal.row = u32(clamp(row, 0, i32(TERMINAL_ROWS) - 1));
    terminal.column = u32(clamp(column, 0, i32(TERMINAL_COLUMNS) - 1));
}

fn save_or_restore_cursor(save: bool) {
    if save {
        terminal.saved_cursor = (terminal.row << 8u) | terminal.column;
    } else {
        move_cursor(i32(terminal.saved_cursor >> 8u), i32(terminal.saved_cursor & 255u));
    }
}

fn parameters() -> vec4u {
    return vec4u(terminal.pending, terminal.pending_more, terminal.pending_last, 0u);
}

fn parameter(index: u32) -> u32 {
    return byte_of(parameters(), index);
}

// The one of the sixteen that stands for a colour.
fn nearest_colour(rgb: vec3u) -> u32 {
    let most = max(rgb.x, max(rgb.y, rgb.z));
    let least = min(rgb.x, min(rgb.y, rgb.z));
    let is_lit = vec3u(rgb * 2u > vec3u(most + least));
    let hue = is_lit.x + 2u * is_lit.y + 4u * is_lit.z + 8u * u32(most >= 224u);
    return select(hue, lane(vec4u(0u, 8u, 7u, 15u), (most + 16u) / 80u), most - least < 48u);
}

// Of the 256: the sixteen, a cube of six levels, and greys.
fn numbered_colour(number: u32) -> u32 {
    let levels = vec3u(number - 16u) / vec3u(36u, 6u, 1u) % 6u;
    let rgb = select(levels * 40u + 55u * min(levels, vec3u(1u)), vec3u((number - 232u) * 10u + 8u), number >= 232u);
    return select(nearest_colour(rgb), number, number < 16u);
}

fn set_colours() {
    for (var index = 0u; index <= min(terminal.pending_count, MOST_PARAMETERS - 1u); index++) {
        let code = parameter(index);
        let colour = select(code % 10u, code % 10u + 8u, code >= 90u);
        if code == 0u {
            reset_colours();
        } else if code == 1u || code == 7u {
            terminal.style |= select(REVERSE, BOLD, code == 1u);
        } else if code == 22u || code == 27u {
            terminal.style &= ~select(REVERSE, BOLD, code == 22u);
        } else if code == 38u || code == 48u {
            let is_numbered = parameter(index + 1u) == 5u;
            let rgb = vec3u(parameter(index + 2u), parameter(index + 3u), parameter(index + 4u));
            let nearest = select(nearest_colour(rgb), numbered_colour(rgb.x), is_numbered);
            terminal.ink = select(terminal.ink, nearest, code == 38u);
            terminal.paper = select(terminal.paper, nearest, code == 48u);
            index += select(4u, 2u, is_numbered);
        } else if code - 30u < 10u || code - 90u < 8u {
            terminal.ink = select(colour, COLOUR_INK, code == 39u);
        } else if code - 40u < 10u || code - 100u < 8u {
            terminal.paper = select(colour, COLOUR_PAPER, code == 49u);
        }
    }
}

// Blanks from the cursor to the end (0), from the start to the cursor (1) or all of the screen or the row.
fn erase(whole_screen: bool, part: u32) {
    let first_row = select(terminal.row, 0u, whole_screen);
    let size = select(TERMINAL_COLUMNS, TERMINAL_CELLS, whole_screen);
    let cursor = (terminal.row - first_row) * TERMINAL_COLUMNS + min(terminal.column, TERMINAL_COLUMNS - 1u);
    let start = select(0u, cursor, part == 0u);
    blank(first_row, start, select(size, cursor + 1u, part == 1u) - start);
}

fn finish_sequence(letter: u32) {
    let count = i32(max(parameter(0u), 1u));
    let row = i32(terminal.row);
    let column = i32(terminal.column);
    switch letter {
        case 0x41u: { move_cursor(row - count, column); } // A
        case 0x42u: { move_cursor(row + count, column); } // B
        case 0x43u: { move_cursor(row, column + count); } // C
        case 0x44u: { move_cursor(row, column - count); } // D
        case 0x45u: { move_cursor(row + count, 0); } // E
        case 0x46u: { move_cursor(row - count, 0); } // F
        case 0x47u: { move_cursor(row, count - 1); } // G
        case 0x48u, 0x66u: { move_cursor(count - 1, i32(parameter(1u)) - 1); } // H, f
        case 0x4Au, 0x4Bu: { erase(letter == 0x4Au, parameter(0u)); } // J, K
        case 0x58u: { blank(terminal.row, terminal.column, min(u32(count), TERMINAL_COLUMNS - terminal.column)); } // X
        case 0x64u: { move_cursor(count - 1, column); } // d
        case 0x6Du: { set_colours(); } // m
        case 0x73u, 0x75u: { save_or_restore_cursor(letter == 0x73u); } // s, u
        default: {}
    }
}

// The alternate screen is this one, cleared.
fn set_private_mode(mode: u32, is_on: bool) {
    if mode == 25u {
        terminal.cursor_hidden = u32(!is_on);
    } else if is_on && (mode == 47u || mode == 1047u || mode == 1049u) {
        blank(0u, 0u, TERMINAL_CELLS);
    }
}

fn read_sequence(byte: u32) {
    if byte - 0x30u < 10u && terminal.reading == READING_PRIVATE_SEQUENCE {
        terminal.pending = min(terminal.pending * 10u + byte - 0x30u, 0xFFFFu);
    } else if byte - 0x30u < 10u {
        let value = min(parameter(terminal.pending_count) * 10u + byte - 0x30u, 255u);
        let words = with_byte(parameters(), terminal.pending_count, value);
        terminal.pending = words.x;
        terminal.pending_more = words.y;
        terminal.pending_last = words.z;
    } else if byte == 0x3Bu { // ;
        terminal.pending_count = min(terminal.pending_count + 1u, MOST_PARAMETERS);
    } else if byte < 0x40u {
        terminal.reading = READING_PRIVATE_SEQUENCE;
    } else {
        if terminal.reading == READING_SEQUENCE {
            finish_sequence(byte);
        } else if byte == 0x68u || byte == 0x6Cu { // h, l
            set_private_mode(terminal.pending, byte == 0x68u);
        }
        terminal.reading = READING_TEXT;
    }
}

fn read_escape(byte: u32) {
    terminal.reading = READING_TEXT;
    if byte == 0x5Bu { // [
        terminal.reading = READING_SEQUENCE;
        terminal.pending = 0u;
        terminal.pending_more = 0u;
        terminal.pending_last = 0u;
        terminal.pending_count = 0u;
    } else if byte == 0x5Du { // ]
        terminal.reading = READING_STRING;
    } else if byte == 0x37u || byte == 0x38u { // 7, 8
        save_or_restore_cursor(byte == 0x37u);
    } else if byte == 0x63u { // c
        reset_terminal();
    } else if byte < 0x30u {
        // An intermediate byte, as in the choice of a character set.
        terminal.reading = READING_ESCAPE;
    }
}

fn read_control(byte: u32) {
    if byte == ESCAPE {
        terminal.reading = READING_ESCAPE;
    } else if terminal.reading == READING_STRING {
        terminal.reading = READING_TEXT;
    } else if byte == NEWLINE {
        write_cell(NEWLINE, u32(terminal.column < TERMINAL_COLUMNS));
        new_line();
    } else if byte == 13u {
        terminal.column = 0u;
    } else if byte == 8u || byte == 9u {
        let column = i32(terminal.column);
        move_cursor(i32(terminal.row), select((column | 7) + 1, column - 1, byte == 8u));
    }
}

// Returns whether the byte is used up. One that cuts a character short is not, and is read again.
fn read_byte(byte: u32) -> bool {
    var code = NOWHERE;
    var used = true;
    if terminal.reading == READING_CHARACTER {
        used = continues_character(byte);
        terminal.pending = (terminal.pending << 6u) | (byte & 0x3Fu);
        terminal.pending_count--;
        if terminal.pending_count == 0u || !used {
            code = select(REPLACEMENT, terminal.pending, used && terminal.pending - 0x80u < 0x10FF80u);
            terminal.reading = READING_TEXT;
        }
    } else if byte < 32u || byte == 127u {
        read_control(byte);
    } else if terminal.reading == READING_ESCAPE {
        read_escape(byte);
    } else if terminal.reading == READING_SEQUENCE || terminal.reading == READING_PRIVATE_SEQUENCE {
        read_sequence(byte);
    } else if terminal.reading == READING_TEXT && byte - 0xC2u <= 0xF4u - 0xC2u {
        terminal.reading = READING_CHARACTER;
        terminal.pending_count = continuation_count(byte);
        terminal.pending = byte & (0x3Fu >> terminal.pending_count);
    } else if terminal.reading == READING_TEXT {
        code = select(REPLACEMENT, byte, byte < 0x80u);
    }
    if code != NOWHERE {
        print(code);
    }
    return used;
}

fn look_for_echo(stored: u32) {
    let input = load_input_record();
    if TAKES_LINES != 0u && input.session == terminal.session && terminal.echoed == terminal.echo_end {
        terminal.echoed = echoed_input(input);
        terminal.echo_end = input.entered;
        terminal.echo_after = stored;
    }
}

fn is_echoing() -> bool {
    return TAKES_LINES != 0u && terminal.echoed != terminal.echo_end && terminal.taken == terminal.echo_after;
}

fn read_output(index: u32) -> vec4u {
    let session = current_control().session;
    let stored = output_stored(session);
    terminal = load_terminal_record();
    terminal.strokes = 0u;
    var own = Stroke();
    if terminal.session != session {
        terminal = Terminal();
        terminal.session = session;
        terminal.strokes = 1u;
        reset_terminal();
        own = stroke;
    }
    look_for_echo(stored);
    while (terminal.taken != stored || is_echoing()) && terminal.strokes < STROKES {
        stroke = Stroke();
        let echoes = is_echoing();
        let used = read_byte(select(output_byte(terminal.taken), input_byte(terminal.echoed), echoes));
        terminal.taken += u32(used && !echoes);
        terminal.echoed += u32(used && echoes);
        if terminal.strokes + TERMINAL_RECORD_QUADS == index {
            own = stroke;
        }
        // Bytes that draw nothing cost a stroke now and then, which bounds the loop.
        let is_eighth = (terminal.taken + terminal.echoed) % 8u == 0u;
        terminal.strokes += u32(stroke.blank_count + stroke.write_count > 0u || is_eighth);
    }
    return select(pack_stroke(own), pack_terminal(terminal, index), index < TERMINAL_RECORD_QUADS);
}

fn stroked(old: u32, cell: u32, s: Stroke) -> u32 {
    let blanked = (cell + 2u * TERMINAL_CELLS - s.blank_start) % TERMINAL_CELLS < s.blank_count;
    let under = select(old, (COLOUR_INK << 21u) | (COLOUR_PAPER << 26u), blanked);
    let part = cell - s.write_start;
    let written = part < s.write_count && ((s.cell & CODE_MASK) != NEWLINE || (under & CODE_MASK) == 0u);
    return select(under, s.cell | (part * RIGHT_HALF), written);
}

fn draw_strokes(index: u32) -> vec4u {
    let strokes = load_terminal_record().strokes;
    let first = index * 4u;
    var cells = load_terminal_cells(index);
    for (var order = 0u; order < strokes; order++) {
        let next = unpack_stroke(load_terminal(TERMINAL_RECORD_QUADS + order));
        cells = vec4u(
            stroked(cells.x, first, next),
            stroked(cells.y, first + 1u, next),
            stroked(cells.z, first + 2u, next),
            stroked(cells.w, first + 3u, next),
        );
    }
    return cells;
}
