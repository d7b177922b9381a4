; A call keeps its landing pad only if something that it may throw can be caught. Here B can, and A cannot.
; run: entry-points link-library prune-exceptions
; regex: END=$
@_ZTI1A = constant {ptr, ptr} zeroinitializer
@_ZTI1B = constant {ptr, ptr} zeroinitializer
declare i32 @_Unwind_RaiseException(ptr)
declare i32 @personality(...)
define void @__cxa_throw(ptr %object, ptr %type, ptr %destructor) {
  call i32 @_Unwind_RaiseException(ptr %object)
  unreachable
}
define void @throws() {
  call void @__cxa_throw(ptr null, ptr @_ZTI1A, ptr null)
  call void @__cxa_throw(ptr null, ptr @_ZTI1B, ptr null)
  ret void
}
define void @main() personality ptr @personality {
  call void @throws()
  invoke void @throws() to label %done unwind label %pad
pad:
  %e = landingpad {ptr, i32} catch ptr @_ZTI1B
  ret void
done:
  ret void
}
; check: define internal void @throws() {
; nextln: @_ZTI1A, ptr null) $(nounwind=#\d+)
; nextln: @_ZTI1B, ptr null)$END
; check: define internal void @main() $nounwind
; nextln: call void @throws() $nounwind
; nextln: invoke void @throws()$END
; check: attributes $nounwind = { nounwind }
