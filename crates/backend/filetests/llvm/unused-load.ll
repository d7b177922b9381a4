; A load whose result is not used still stops at a null pointer at -O0.
; run: -O0 entry-points..cells
define void @probe(ptr %p) {
  %unused = load i32, ptr %p
  ret void
}
define void @main() {
  call void @probe(ptr null)
  ret void
}
; check: function @probe
; check: check null 1 0
