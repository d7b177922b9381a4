; Signed arithmetic wraps, so LLVM may assume nothing about it.
; run: define-undefined
define i32 @square(i32 %n) {
  %r = mul nsw i32 %n, %n
  ret i32 %r
}
; check: %r = mul i32 %n, %n
