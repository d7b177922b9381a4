// Character cells and captions, of which the devices and the machines make the screen.

const REGISTER_BITS_COLUMN = 11u;

// A tile that the display draws as one bit: a lamp in the cell's ink.
const TILE_LAMP = 0xFFFFu;

struct Cell {
    tile: u32,
    ink: u32,
    paper: u32,
}

// A text of the ROM, if there is one, gives the cell its tile. It is looked up later, so its loop is in a shader only
// once. `numbers` fill its blanks.
struct Content {
    cell: Cell,
    text: u32,
    column: u32,
    numbers: vec3u,
}

fn cell_content(cell: Cell) -> Content {
    return Content(cell, 0u, 0u, vec3u());
}

fn blank_content() -> Content {
    return cell_content(Cell(32u, COLOUR_DIM, COLOUR_PAPER));
}

fn text_content(text: u32, column: u32, numbers: vec3u, ink: u32) -> Content {
    return Content(Cell(32u, ink, COLOUR_PAPER), text, column, numbers);
}

// In decimal, at the right of `width` cells.
fn number_content(number: u32, column: u32, width: u32, ink: u32) -> Content {
    return text_content(TEXT_NUMBER, column + digit_count(number) - width, vec3u(number), ink);
}

// A label, 32 lamps and the number, in `width` cells.
fn register_content(label: u32, value: u32, column: u32, width: u32) -> Content {
    let bit = column - REGISTER_BITS_COLUMN;
    if column < REGISTER_BITS_COLUMN {
        return text_content(label, column, vec3u(), COLOUR_DIM);
    }
    if bit < 32u {
        return cell_content(lamp(value >> (31u - bit), COLOUR_PAPER));
    }
    return number_content(value, column, width, COLOUR_INK);
}

// A cell for a character, with a faint ↵ for a newline and nothing for the other control codes.
fn character_cell(code: u32, right_half: u32, ink: u32, paper: u32) -> Cell {
    let tile = character_tile(select(max(code, 32u), 0x21B5u, code == NEWLINE)) + right_half;
    return Cell(tile, select(ink, COLOUR_FAINT, code == NEWLINE), paper);
}

fn lamp(bit: u32, paper: u32) -> Cell {
    return Cell(TILE_LAMP, select(COLOUR_BIT_OFF, COLOUR_BIT_ON, (bit & 1u) != 0u), paper);
}

// A text is its length, then a word for each tile or blank.
fn content_tile(content: Content) -> u32 {
    let length = select(rom_word(content.text), 0u, content.text == 0u);
    var column = content.column;
    var tile = select(32u, content.cell.tile, content.text == 0u);
    for (var index = 1u; index <= min(length, SCREEN_COLUMNS); index++) {
        let word = rom_word(content.text + index);
        let number = lane(vec4u(content.numbers, 0u), word);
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
