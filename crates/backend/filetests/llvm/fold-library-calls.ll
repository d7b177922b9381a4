; run: fold-library-calls
@text = private constant [4 x i8] c"abc\00"
declare i32 @strlen(ptr)
define i32 @length() {
  %r = call i32 @strlen(ptr @text)
  ret i32 %r
}
; check: @length
; nextln: ret i32 3
