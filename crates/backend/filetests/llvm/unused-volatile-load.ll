; A volatile load whose result is not used stops at a null pointer at any level.
; run: entry-points..cells
define void @main() {
  %unused = load volatile i32, ptr null
  ret void
}
; check: check null 1 0
