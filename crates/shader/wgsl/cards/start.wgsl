// A game may start from a state in the ROM, which `start.rs` lays out. `start` is its first word, or 0 if there is none.

fn take_start(start: u32) {
    if HAS_STARTS != 0u && start != 0u {
        me.counter = rom_word(start + START_COUNTER);
        me.depth = rom_word(start + START_DEPTH);
        me.steps_low = rom_word(start + START_STEPS_LOW);
        me.steps_high = rom_word(start + START_STEPS_HIGH);
        me.rolled = rom_word(start + START_ROLLED);
        me.flag = rom_word(start + START_FLAG);
        me.combining = rom_word(start + START_COMBINING);
        me.chaining = rom_word(start + START_CHAINING);
        me.asked_mode = rom_word(start + START_TERMINAL_MODE);
        me.terminal_mode = me.asked_mode;
        me.time_low = rom_word(start + START_TIME_LOW);
        me.time_high = rom_word(start + START_TIME_HIGH);
        me.idle_low = rom_word(start + START_IDLE_LOW);
        me.idle_high = rom_word(start + START_IDLE_HIGH);
    }
}

fn starting_time(start: u32) -> vec2u {
    let time = vec2u(rom_word(start + START_TIME_LOW), rom_word(start + START_TIME_HIGH));
    return time * u32(HAS_STARTS != 0u && start != 0u);
}

fn starting_register(start: u32, number: u32) -> vec4u {
    return rom_quad(start + REGISTERS_IN_START + 4u * number) * u32(HAS_STARTS != 0u && start != 0u);
}

fn starting_cell(start: u32, cell: u32) -> vec4u {
    if HAS_STARTS == 0u || start == 0u {
        return vec4u();
    }
    let page = rom_word(start + PAGES_IN_START + cell / PAGE_CELLS);
    let limbs = page % 8u;
    return rom_quad(page / 8u + cell % PAGE_CELLS * limbs) * vec4u(vec4u(0u, 1u, 2u, 3u) < vec4u(limbs));
}
