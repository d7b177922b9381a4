; Another core may change a shared variable, so LLVM must keep each access to it. A private one needs no such care.
; run: protect-shared
@shared = global i32 0, section "topdeck_shared"
@private = global i32 0
define i32 @both() {
  %a = load i32, ptr @shared
  %b = load i32, ptr @private
  %r = add i32 %a, %b
  ret i32 %r
}
; check: %a = load volatile i32, ptr @shared
; nextln: %b = load i32, ptr @private
