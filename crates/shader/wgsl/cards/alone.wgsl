// What the tick and the devices need of a machine with one core. `together.wgsl` has the same for many.

fn end_wait() {}

fn play_far(stores: bool, address: vec4u, e: ptr<function, Effect>) -> u32 {
    e.stop = MODE_BEYOND_MEMORY;
    return NOWHERE;
}

fn play_shared(stores: bool, address: u32, value: vec4u, kept: Found, e: ptr<function, Effect>) {}

fn own_write() -> vec4u {
    return vec4u();
}

fn last_core_number() -> u32 {
    return 0u;
}

fn last_core() -> Core {
    return load_core_record();
}

fn machine_status() -> Status {
    return status_of(load_core_record(), load_core_record(), 0u);
}
