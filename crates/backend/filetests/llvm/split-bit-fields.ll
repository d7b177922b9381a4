; Clang reads a run of bit-fields as one integer, however wide. It is read in words instead.
; run: split-bit-fields
define i32 @field(ptr %p) {
  %all = load i192, ptr %p
  %high = lshr i192 %all, 160
  %field = trunc i192 %high to i32
  ret i32 %field
}
; check: @field
; not: i192
; check: ret i32
