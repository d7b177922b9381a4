// What the devices and a machine know of each other. A machine defines:
//
//   machine_status() -> Status                 of whatever session it is in
//   machine_outbox(quad) -> vec4u              its latest output, as a ring of OUTBOX_BYTES
//   machine_heading(pane) -> Content           the caption over one of its three panes
//   machine_content(pane, at) -> Content       a character cell of a pane
//   machine_picture(pane, at, footprint) -> vec4f
//                                              the sRGB colour and opacity under the characters, by font pixel
//   machine_cover(at, room) -> vec4f           the colour of a picture that takes the place of all panes, or transparent
//
// and STEPS_A_FRAME, OUTBOX_BYTES and TEXT_MACHINE. By the way that it is loaded, it also defines:
//
//   machine_arrival() -> Arrival               a plain picture: its verdict on the latest one
//   machine_refusal(cartridge) -> vec2u        a cartridge: a message and detail that keep it out, or zeros
//   length_refusal() -> vec2u                  a cartridge that is not edited: the same, for one that is too long
//   machine_token(position) -> Token           editable source: what a byte means to the outline
//   machine_source_colour(code) -> u32         editable source: the ink of a character
//
// It starts afresh whenever the control's session is not its own. Counters belong to a session, and those of another
// session count as 0.

struct Status {
    session: u32,
    // STATE_RUNNING, STATE_WANTS_INPUT, STATE_HALTED or STATE_ERROR.
    state: u32,
    message: u32,
    detail: u32,
    // The source offset of the next command, or of the one that the message is about.
    position: u32,
    bytes_read: u32,
    bytes_written: u32,
    // Of the latest output.
    stream: u32,
    // The TERMINAL_ bits that the program has asked for.
    terminal_mode: u32,
    steps: vec2u,
    // How many of the control's granted steps are used up.
    spent: u32,
    // The message's {first} and {second}.
    numbers: vec2u,
    // A text to show for STATE_WANTS_INPUT or STATE_HALTED in place of the usual one, or 0.
    state_text: u32,
    // The machine compares its steps with the host's limit for itself, and says STATE_LIMIT.
    judges_limit: bool,
}

fn current_status() -> Status {
    return status_under(current_control());
}

fn status_under(control: Control) -> Status {
    let session = control.session;
    var status = machine_status();
    if status.session != session || control.loaded == 0u {
        status = Status();
        status.session = session;
    }
    return status;
}

// The steps up to the host's limit.
fn steps_to_limit(steps: vec2u) -> u32 {
    let limit = vec2u(link_word(LINK_LIMIT_LOW), link_word(LINK_LIMIT_HIGH));
    let far = limit.y - steps.y - u32(limit.x < steps.x) != 0u;
    let is_past = limit.y < steps.y || (limit.y == steps.y && limit.x < steps.x);
    return select(select(select(limit.x - steps.x, NOWHERE, far), 0u, is_past), NOWHERE, link_word(LINK_LIMITED) == 0u);
}

fn at_full_speed(control: Control) -> bool {
    return control.running != 0u && control.speed == SPEED_FULL;
}

// How many steps a machine may take now.
fn steps_allowed(control: Control, steps: vec2u, spent: u32) -> u32 {
    let granted = select(control.granted - spent, NOWHERE, at_full_speed(control));
    return select(min(granted, steps_to_limit(steps)), 0u, control.editing != 0u || control.loaded == 0u);
}

// `Status.spent` after `done` more steps. A waiting machine saves none up.
fn spend_steps(control: Control, spent: u32, done: u32, waiting: bool) -> u32 {
    return select(spent + done, control.granted, waiting || at_full_speed(control));
}
