; The whole program is inlined and folded. A remainder stays one, since it comes free with the quotient.
; run: entry-points link-library optimise
declare i32 @__topdeck_input_a()
define i32 @digits(i32 %n) {
  %tens = udiv i32 %n, 10
  %ones = urem i32 %n, 10
  %r = add i32 %tens, %ones
  ret i32 %r
}
define i32 @main() {
  %n = call i32 @__topdeck_input_a()
  %r = call i32 @digits(i32 %n)
  ret i32 %r
}
; not: @digits
; check: define void @__topdeck_start()
; check: udiv i32
; nextln: urem i32
