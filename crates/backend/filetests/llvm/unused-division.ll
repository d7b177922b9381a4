; A division whose result is not used still stops at a zero at -O0.
; run: -O0 entry-points..naturals
declare i32 @__topdeck_input_a()
define void @main() {
  %divisor = call i32 @__topdeck_input_a()
  %unused = udiv i32 7, %divisor
  ret void
}
; check: abort "division by zero"
