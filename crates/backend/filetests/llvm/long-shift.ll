; As on x86, a shift takes its count modulo the width.
; run: define-undefined
define i32 @shift(i32 %n, i32 %count) {
  %r = shl i32 %n, %count
  ret i32 %r
}
; check: $(count=%\d+) = urem i32 %count, 32
; nextln: shl i32 %n, $count
