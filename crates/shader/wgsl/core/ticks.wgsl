// For the machines that run by tick and commit. Each has a record `Core`, and its outbox at the quad OUTBOX_AT.

fn core_steps(state: Core) -> vec2u {
    return vec2u(state.steps_low, state.steps_high);
}

// Running, and at no position.
fn running_status(state: Core) -> Status {
    var status = Status();
    status.session = state.session;
    status.position = NOWHERE;
    status.bytes_read = state.bytes_read;
    status.bytes_written = state.bytes_written;
    status.steps = core_steps(state);
    status.spent = state.spent;
    return status;
}

// `outbox`, which is a pixel's own quad of it, with byte number `count` of the output.
fn with_output(outbox: vec4u, quad: u32, count: u32, byte: u32) -> vec4u {
    let shifted = select(0u, (byte & 255u) << (count % 4u * 8u), count % OUTBOX_BYTES / 16u + OUTBOX_AT == quad);
    return outbox | (vec4u(vec4u(count / 4u % 4u) == vec4u(0u, 1u, 2u, 3u)) * shifted);
}
