; `p + n < p` asks whether the sum wraps, so that offset alone may.
; run: keep-wrap-tests
define i1 @wraps(ptr %p, i32 %n) {
  %tested = getelementptr nusw i8, ptr %p, i32 %n
  %other = getelementptr nusw i8, ptr %p, i32 4
  %r = icmp ult ptr %tested, %p
  ret i1 %r
}
; check: %tested = getelementptr i8
; nextln: %other = getelementptr nusw i8
