//! Where the C interfaces of LLVM 19 to 22 differ.

use inkwell::llvm_sys::ir_reader;

use super::*;

/// The major version of the LLVM that is linked in. It reads the IR of this and of older versions.
pub const LLVM_VERSION: u32 = cfg_select! {
    feature = "llvm19" => 19,
    feature = "llvm20" => 20,
    feature = "llvm21" => 21,
    _ => 22,
};

cfg_select! {
    feature = "llvm22" => {
        pub use inkwell::llvm_sys::core::LLVMGetSwitchCaseValue as case_value;

        /// # Safety
        /// As for `LLVMParseIRInContext`, which frees the buffer.
        pub unsafe fn parse(
            context: LLVMContextRef,
            buffer: LLVMMemoryBufferRef,
            module: *mut LLVMModuleRef,
            message: *mut *mut c_char,
        ) -> LLVMBool {
            // SAFETY: the caller's promise. This parser only borrows the buffer.
            unsafe {
                let failed = ir_reader::LLVMParseIRInContext2(context, buffer, module, message);
                LLVMDisposeMemoryBuffer(buffer);
                failed
            }
        }
    }
    _ => {
        pub use ir_reader::LLVMParseIRInContext as parse;

        /// # Safety
        /// The value is a switch, and `successor` is one of its own other than the default.
        pub unsafe fn case_value(switch: LLVMValueRef, successor: u32) -> LLVMValueRef {
            // SAFETY: the caller's promise. Each case is an operand just before its block.
            unsafe { LLVMGetOperand(switch, 2 * successor) }
        }
    }
}

cfg_select! {
    any(feature = "llvm19", feature = "llvm20") => {
        pub use inkwell::llvm_sys::core::LLVMGetAsString as plain_data;

        /// The value if [`plain_data`] gives its bytes, and else null. Other arrays are read element by element.
        ///
        /// # Safety
        /// The value is live.
        pub unsafe fn as_plain_data(value: LLVMValueRef) -> LLVMValueRef {
            // SAFETY: the caller's promise, and only a sequence of data is asked whether it is a string.
            unsafe {
                let data = LLVMIsAConstantDataSequential(value);
                if !data.is_null() && LLVMIsConstantString(data) != 0 { data } else { ptr::null_mut() }
            }
        }
    }
    _ => {
        pub use inkwell::llvm_sys::core::LLVMIsAConstantDataSequential as as_plain_data;

        unsafe extern "C" {
            // llvm-sys declares the length as a number, where the C header has a pointer.
            #[link_name = "LLVMGetRawDataValues"]
            pub fn plain_data(data: LLVMValueRef, length: *mut usize) -> *const c_char;
        }
    }
}
