; Rust stores a constant of 128 bits wherever its struct lies.
; run: split-bit-fields
define void @set(ptr %to) {
  store i128 18446744073709551623, ptr %to, align 8
  ret void
}
; check: store i64 7, ptr
; check: store i64 1, ptr
