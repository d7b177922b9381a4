// What stands in for the pads on a computer that is in no world.

fn pad_presses() -> u32 {
    return 0u;
}

fn pad_key(press: u32) -> u32 {
    return 0u;
}
