; A counter that is never shown goes. One that is shown stays, and so does a volatile one.
; run: entry-points link-library optimise
@faint = global i32 0
@shown = global i32 0
@touched = global i32 0
declare void @__topdeck_output(i32)

define void @count() noinline {
  %a = load i32, ptr @faint
  %b = add i32 %a, 3
  store i32 %b, ptr @faint
  %c = load i32, ptr @shown
  %d = add i32 %c, 5
  store i32 %d, ptr @shown
  %e = load volatile i32, ptr @touched
  %f = add i32 %e, 7
  store volatile i32 %f, ptr @touched
  call void @__topdeck_output(i32 %c)
  ret void
}

define void @_start() {
  call void @count()
  call void @count()
  ret void
}
; not: @faint
; check: ptr @shown
; not: @faint
; check: store volatile
