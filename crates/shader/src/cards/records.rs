//! The records of the card machine, whose shaders are in `wgsl/cards`.

layouts! {
    /// What the cartridge says beside its operations. The key of the dice follows it.
    pub struct Deck in "deck" {
        instructions, has_key,
        /// Memory is three runs of cells, which end at `low_end`, `middle_end` and the last cell. They stand for the
        /// addresses from 0, `middle_start` and `high_start` on.
        low_end, middle_start, middle_end, high_start,
        /// The cartridge's words at which its lists start, and their lengths.
        operations_at, operations, watched_at, watched, annex_at, annex_words,
        /// The word of the annex at which the notices start, and their number.
        notices_at, notices,
        /// Which of the decks that the computer was made for this is, from 1, and where the ROM has its start; or 0.
        resident, start,
        /// How many of the ring's last instructions the cartridge lacks, and the deck's address of its first.
        left_out, first_address,
    }

    /// The start of each core's block.
    pub struct Core in "core" {
        session, counter,
        /// Entries on the return stack.
        depth,
        /// The cells that pages have been given boxes for.
        boxes,
        flag: u1, combining: u1, chaining: u1,
        /// The session began in this round, so the memories are to be cleared.
        fresh: u1,
        /// Whose input is awaited: 0 for Alice, 1 for Bob.
        player: u1,
        /// It sleeps, or waits a while for input.
        pausing: u1,
        marks: u2,
        /// Of the latest output.
        stream: u2,
        /// The terminal's mode as the program last set it, and as it is.
        asked_mode: u7, terminal_mode: u7,
        mode: u8,
        bytes_read, bytes_written, spent,
        /// Words taken from the dice.
        rolled,
        steps_low, steps_high,
        /// Ticks cut short by the cache, or by too many shared writes.
        stalls,
        /// Ticks that played a step.
        rounds,
        /// The next tick's place in its frame, and the dispatches that the frame has left.
        round: u6, work_left: u26,
        /// A bit for each of 32 areas of shared memory in which it may have written since the barrier.
        written_areas,
        /// One more than the instruction at which the program began to abort, or 0.
        abort_at,
        /// The byte of the annex at which the closing notice goes on, or 0 before it starts.
        notice_at,
        /// The operation after the last question that was answered at this instruction, or 0.
        resume_at,
        /// The deck's own clock, how much of that it has waited, and the end of its latest pause.
        time_low, time_high, idle_low, idle_high, pause_end_low, pause_end_high,
    }

    /// Where a core's game starts, if not at its first step. The prompt, its registers and what it holds follow, and
    /// then its lines.
    pub struct Start {
        counter, depth, boxes, steps_low, steps_high, rolled, flag, combining, chaining, mode, terminal_mode,
        time_low, time_high, idle_low, idle_high, fetched_low, fetched_high, written_areas, prompt_bytes,
    }

    /// What many cores have come to after a tick.
    pub struct Census in "census" {
        /// What follows.
        verdict: u31,
        /// As each core's.
        fresh: u1,
        /// The core that the verdict is about.
        named,
        steps_low, steps_high, stalls,
        /// The steps granted to each core so far, and whether a core has yet to spend them.
        granted, lags,
        /// Since the start.
        barriers,
    }
}

shader_constants! {
    /// The bits of [`Core::marks`]: a number is partly read, and `malloc` has refused a block.
    const MARK_DIGITS: u32 = 1;
    pub(super) const MARK_REFUSAL: u32 = 2;
    /// The values of [`Census::verdict`].
    const VERDICT_RUNNING: u32 = 0;
    pub(super) const VERDICT_PUBLISH: u32 = 1;
    pub(super) const VERDICT_SERVE: u32 = 2;
    const VERDICT_OVER: u32 = 3;
    const VERDICT_LIMIT: u32 = 4;
    const VERDICT_DEADLOCK: u32 = 5;
}
