// In place of `traces.wgsl`, for a computer that only interprets.

fn find_trace(resident: u32, instruction: u32) -> u32 {
    return NOWHERE;
}

fn play_traces(first: u32, steps_left: u32, work_left: u32, trips_left: u32, devices: DeviceState) -> Played {
    return Played();
}

fn prepare_traces(resident: u32) {}
