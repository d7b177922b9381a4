; run: entry-points
; fails:
define void @other() {
  ret void
}
; check: the program has no `main` function
