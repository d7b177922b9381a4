; Nothing reads the word before a vtable's functions, so it need not point to type information. A cast to a class with
; single inheritance is marked as one that cannot move its pointer.
; run: simplify-rtti
@_ZTVN10__cxxabiv117__class_type_infoE = external global [0 x ptr]
@_ZTVN10__cxxabiv121__vmi_class_type_infoE = external global [0 x ptr]
@_ZTI1A = constant {ptr, ptr} {ptr getelementptr (ptr, ptr @_ZTVN10__cxxabiv117__class_type_infoE, i32 2), ptr null}
@_ZTI1B = constant {ptr, ptr} {ptr getelementptr (ptr, ptr @_ZTVN10__cxxabiv117__class_type_infoE, i32 2), ptr null}
@_ZTI1C = constant {ptr, ptr, i32, i32, ptr, i32}
  {ptr getelementptr (ptr, ptr @_ZTVN10__cxxabiv121__vmi_class_type_infoE, i32 2), ptr null, i32 0, i32 1, ptr @_ZTI1B, i32 1026}
@_ZTV1A = constant {[3 x ptr]} {[3 x ptr] [ptr null, ptr @_ZTI1A, ptr @casts]}
declare ptr @__dynamic_cast(ptr, ptr, ptr, i32)
define void @casts(ptr %p) {
  %a = call ptr @__dynamic_cast(ptr %p, ptr null, ptr @_ZTI1A, i32 0)
  %b = call ptr @__dynamic_cast(ptr %p, ptr null, ptr @_ZTI1B, i32 0)
  ret void
}
; check: [ptr null, ptr null, ptr @casts]
; check: ptr @_ZTI1A, i32 -4)
; nextln: ptr @_ZTI1B, i32 0)
