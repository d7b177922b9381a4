//! The records of the devices. The shader that writes each is the file of its name in `wgsl/devices`.

layouts! {
    /// Which picture holds the program.
    pub struct Drive in "drive" {
        /// Where a shelved picture's pixels start in the ROM, or 0 for the slot.
        start, width, height, magic,
        /// 0 for the slot; the shelf counts from 1.
        position,
        /// A text, or 0 for the slot.
        name,
        edition, slot_print, nexts_taken, reloads_taken,
    }

    /// The picture in the drive, and its header.
    pub struct Cartridge in "cartridge" {
        width, height, flipped,
        /// The host has decoded the picture as sRGB.
        linearised,
        kind, version, machine, words, checksum, source_bytes, settings, folded_version, fingerprint,
        /// Every chunk is summed in this frame.
        summing_all,
        sweep,
        /// Counts the frames that have read the picture.
        readings,
    }

    /// What the computer is to do.
    pub struct Control in "control" {
        magic,
        /// Counts the machine's fresh starts.
        session,
        running, editing, action,
        /// The bytes of the key typed, the byte inserted, or the number deleted.
        argument,
        /// How many characters were taken from the link in this frame, if several. `argument` is then the last.
        burst,
        /// Counts the pictures that have been loaded or refused.
        verdicts,
        source_bytes, cursor, speed,
        /// The steps granted in this session while not at full speed, and when the clock last granted some.
        granted, granted_at,
        settings, touches_taken, keys_taken, message, detail, readings_taken, cartridge_judged, cartridge_sum,
        /// Whether there is a program, and the last serial number of a plain picture.
        loaded, arrival,
        /// Requests to the drive.
        nexts, reloads,
        /// When the program started, or was last seen unfinished.
        busy_at,
        pads_taken,
        /// When the session, this frame and the one before it began.
        started_at, frame_at, last_frame_at,
    }

    /// The counts of the input ring, which follows it.
    pub struct Input in "input" {
        session,
        /// Bytes that the machine may read in this session, and whether they are all.
        received, ended,
        streamed,
        /// What arrived in this frame: first bytes of the stream, then perhaps those of a key.
        fresh_streamed, fresh,
        /// After the received bytes come lines to be echoed, up to `entered`, and the line being typed, up to `typed`.
        entered, typed,
        /// No more will come.
        closed,
    }

    /// The output ring follows it.
    pub struct Output in "output" { session, stored }

    /// The computer's state, which the host reads and the console shows.
    pub struct Port in "port" {
        session, state, message, detail,
        /// The source offset of the cursor, the next command, or the one that the message is about; else `u32::MAX`.
        position,
        line, column, written, steps_low, steps_high, input_taken, keys_taken, shown,
        /// The size of the output ring.
        output_bytes,
        state_text,
        /// Of all the output that a host which tells streams apart has yet to take.
        stream,
        /// The bits of a `TerminalMode`.
        terminal_mode,
        /// How many bytes can be typed before the program must read some. 0 unless there is room for any key.
        input_room,
    }

    /// The touch panel. A quad that queues the last 16 keys follows it.
    pub struct Touch in "touch" {
        magic, presses, shifted,
        /// The key seen in the last frame, since when, and the key that is down. Each is a first slot or `u32::MAX`.
        seen, seen_since, held,
    }

    /// The terminal's parser and cursor. This frame's strokes follow it.
    pub struct Terminal in "terminal" {
        session, taken, strokes,
        /// The ring's row that shows at the top.
        top,
        /// The column is past the last when the row is full and the next character wraps.
        row, column,
        saved_cursor, cursor_hidden, ink, paper, style, reading,
        /// A character's bits so far and the bytes still to come, or a sequence's parameters and the index of the last.
        /// Parameters are a byte each, twelve at most.
        pending, pending_more, pending_last, pending_count,
        /// Typed input from `echoed` to `echo_end` is shown when the output has been, up to `echo_after`.
        echoed, echo_end, echo_after,
    }

    /// Blanks some cells, then writes `cell` to others. A newline only marks a cell that is still blank.
    pub(super) struct Stroke { blank_start, blank_count, write_start: u16, write_count: u16, cell }
}
