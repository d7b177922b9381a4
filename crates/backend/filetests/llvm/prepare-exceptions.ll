; An exception may pass through C, `printf` is called plainly, and a throw of libc++'s is told why it would abort.
; run: prepare-exceptions
; regex: END=$
@_ZTSSt12length_error = constant [17 x i8] c"St12length_error\00"
@_ZTISt12length_error = constant {ptr, ptr} {ptr null, ptr @_ZTSSt12length_error}
@text = constant [7 x i8] c"vector\00"
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @printf(ptr, ...)
declare i32 @__gxx_personality_v0(...)
define void @_ZSt20__throw_length_errorPKc(ptr %what) {
  call void @__cxa_throw(ptr %what, ptr @_ZTISt12length_error, ptr null)
  unreachable
}
define void @in_c(ptr %callback) nounwind {
  call void %callback() nounwind
  ret void
}
define i32 @main() personality ptr @__gxx_personality_v0 {
  %length = invoke i32 (ptr, ...) @printf(ptr @text) to label %next unwind label %pad
next:
  call void @_ZSt20__throw_length_errorPKc(ptr @text)
  ret i32 %length
pad:
  %e = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %e
}
; check: define void @in_c(ptr %callback) {
; nextln: call void %callback()$END
; check: call i32 (ptr, ...) @printf
; nextln: invoke void @llvm.donothing()
; check: "topdeck-uncaught"="uncaught exception of type std::length_error: vector"
