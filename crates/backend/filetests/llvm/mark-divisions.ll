; LLVM removes a division by zero that it sees coming. The mark stays, and becomes an abort.
; run: mark-divisions entry-points fold-library-calls..import
define i32 @divide(i32 %a, i32 %b) {
  %r = udiv i32 %a, %b
  ret i32 %r
}
define i32 @main() {
  %r = call i32 @divide(i32 1, i32 0)
  ret i32 %r
}
; check: abort "division by zero"
