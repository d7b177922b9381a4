; The level is ours to choose, even where clang has marked a function `optnone`.
; run: promote-variables
define i32 @same(i32 %n) noinline optnone {
  %x = alloca i32
  store i32 %n, ptr %x
  %r = load i32, ptr %x
  ret i32 %r
}
; check: define i32 @same(i32 %n) {
; nextln: ret i32 %n
