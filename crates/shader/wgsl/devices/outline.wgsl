// A pyramid of summaries of the source, which finds the nth token or line and a bracket's match in a few reads.
//
// Level 0 is the bytes themselves, and a node of each higher level sums up 32 of the level below. The pass works out
// every level from the one under it, so after OUTLINE_LEVELS runs all are right.

const FAN_BITS = 5u;
const_assert FAN == 1u << FAN_BITS;

struct Token {
    starts: bool,
    // 1 opens a bracket and -1 closes one.
    nesting: i32,
}

struct Summary {
    tokens: u32,
    newlines: u32,
    // The change of bracket depth from start to end, and the lowest that it gets on the way.
    depth: i32,
    lowest: i32,
}

const FIND_TOKEN = 0u;
const FIND_NEWLINE_BEFORE = 1u;
const FIND_CLOSING = 2u;
const FIND_OPENING = 3u;

fn followed_by(a: Summary, b: Summary) -> Summary {
    return Summary(a.tokens + b.tokens, a.newlines + b.newlines, a.depth + b.depth, min(a.lowest, a.depth + b.lowest));
}

fn level_nodes(level: u32) -> u32 {
    return ((SOURCE_BYTES - 1u) >> (level * FAN_BITS)) + 1u;
}

// Where a level above 0 starts in the region.
fn level_start(level: u32) -> u32 {
    return u32(level > 1u) * level_nodes(1u) + u32(level > 2u) * level_nodes(2u) + u32(level > 3u) * level_nodes(3u);
}

fn outline_node(level: u32, node: u32) -> Summary {
    if level == 0u {
        let token = machine_token(node);
        return Summary(u32(token.starts), u32(source_byte(node) == NEWLINE), token.nesting, min(token.nesting, 0));
    }
    let quad = select(vec4u(), load_outline(level_start(level) + node), node < level_nodes(level));
    return Summary(quad.x, quad.y, i32(quad.z), i32(quad.w));
}

fn summarise(index: u32) -> vec4u {
    let changed = source_changed(load_control_record());
    let level = 1u + u32(index >= level_start(2u)) + u32(index >= level_start(3u)) + u32(index >= level_start(4u));
    let first = (index - level_start(level)) * FAN;
    var sum = Summary();
    for (var child = first; changed && child < first + FAN; child++) {
        sum = followed_by(sum, outline_node(level - 1u, child));
    }
    return select(load_outline(index), vec4u(sum.tokens, sum.newlines, u32(sum.depth), u32(sum.lowest)), changed);
}

// The summary of the source before `position`.
fn outline_before(position: u32) -> Summary {
    var sum = Summary();
    var level = 0u;
    var end = position;
    while end > 0u {
        if end % FAN == 0u && level < OUTLINE_LEVELS {
            end /= FAN;
            level++;
        } else {
            end--;
            sum = followed_by(outline_node(level, end), sum);
        }
    }
    return sum;
}

// Searches from `start`, which is included, for:
//   FIND_TOKEN           forward, the token that has `skip` others before it
//   FIND_NEWLINE_BEFORE  backward, the first newline
//   FIND_CLOSING         forward, the first bracket that closes one opened before `start`
//   FIND_OPENING         backward, the first bracket that is still open after `start`
// It climbs over nodes that do not hold the goal and descends into the one that does. Returns NOWHERE for none.
fn outline_find(goal: u32, start: u32, skip: u32) -> u32 {
    let backward = goal == FIND_NEWLINE_BEFORE || goal == FIND_OPENING;
    var tokens = 0u;
    var depth = 0;
    var level = 0u;
    var node = start;
    var found = NOWHERE;
    for (var visits = 0u; visits < 2u * FAN * (OUTLINE_LEVELS + 1u) && node < level_nodes(level); visits++) {
        let here = outline_node(level, node);
        let holds_goal = (goal == FIND_TOKEN && tokens + here.tokens > skip)
            || (goal == FIND_NEWLINE_BEFORE && here.newlines > 0u)
            || (goal == FIND_CLOSING && depth + here.lowest < 0)
            || (goal == FIND_OPENING && depth + here.depth - here.lowest > 0);
        if holds_goal && level == 0u {
            found = node;
            break;
        }
        if holds_goal {
            level--;
            node = node * FAN + select(0u, FAN - 1u, backward);
        } else {
            tokens += here.tokens;
            depth += here.depth;
            var edge = node + u32(!backward);
            if edge % FAN == 0u && level < OUTLINE_LEVELS {
                edge /= FAN;
                level++;
            }
            node = edge - u32(backward);
        }
    }
    return found;
}

fn line_start(position: u32) -> u32 {
    // NOWHERE + 1 is the start of the first line.
    return outline_find(FIND_NEWLINE_BEFORE, position - 1u, 0u) + 1u;
}

// Columns count characters, though only the last 4,096 bytes of a longer line are looked at for that.
fn line_and_column(position: u32) -> vec2u {
    let start = line_start(position);
    var column = position - start + 1u;
    for (var at = max(start + 4096u, position) - 4096u; at < position; at++) {
        column -= u32(continues_character(source_byte(at)));
    }
    return vec2u(outline_before(position).newlines + 1u, column);
}
