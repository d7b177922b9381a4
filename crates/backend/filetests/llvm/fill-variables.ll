; A variable starts with a value that LLVM cannot know, so a branch on it is not taken to be unreachable.
; run: fill-variables
define i32 @unset() {
  %x = alloca i32
  %r = load i32, ptr %x
  ret i32 %r
}
; check: $(any=%\d+) = call i32 @__topdeck_any.i32()
; nextln: store i32 $any, ptr %x
