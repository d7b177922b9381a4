//! LLVM's types, and where the data layout puts their parts.

use std::marker::PhantomData;

use inkwell::llvm_sys::target::*;
use inkwell::types::{BasicTypeEnum, FunctionType};

use super::TypeKind::*;
use super::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type<'m>(pub(super) LLVMTypeRef, pub(super) PhantomData<&'m ()>);

impl<'m> Type<'m> {
    pub fn kind(self) -> TypeKind {
        // SAFETY: every type has a kind.
        unsafe { LLVMGetTypeKind(self.0) }
    }

    pub fn is_vector(self) -> bool {
        self.kind() == LLVMVectorTypeKind
    }

    pub fn is_sized(self) -> bool {
        // SAFETY: any type may be asked.
        unsafe { LLVMTypeIsSized(self.0) != 0 && self.kind() != LLVMScalableVectorTypeKind }
    }

    /// The width of an integer or a float.
    pub fn bits(self) -> Option<u32> {
        Some(match self.kind() {
            // SAFETY: it is an integer type.
            LLVMIntegerTypeKind => unsafe { LLVMGetIntTypeWidth(self.0) },
            LLVMHalfTypeKind | LLVMBFloatTypeKind => 16,
            LLVMFloatTypeKind => 32,
            LLVMDoubleTypeKind => 64,
            LLVMX86_FP80TypeKind => 80,
            LLVMFP128TypeKind | LLVMPPC_FP128TypeKind => 128,
            _ => return None,
        })
    }

    /// How many fields, elements or lanes there are, if the type has any.
    pub fn part_count(self) -> Option<u64> {
        // SAFETY: each arm has checked the kind.
        unsafe {
            match self.kind() {
                LLVMStructTypeKind => Some(LLVMCountStructElementTypes(self.0).into()),
                LLVMArrayTypeKind => Some(LLVMGetArrayLength2(self.0)),
                LLVMVectorTypeKind => Some(LLVMGetVectorSize(self.0).into()),
                _ => None,
            }
        }
    }

    /// The type of a field, element or lane.
    pub fn part(self, index: u64) -> Type<'m> {
        let count = self.part_count().expect("the type has parts");
        // SAFETY: it is a struct that has this field, or else an array or a vector.
        let part = unsafe {
            if self.kind() == LLVMStructTypeKind {
                assert!(index < count);
                LLVMStructGetTypeAtIndex(self.0, index as u32)
            } else {
                LLVMGetElementType(self.0)
            }
        };
        Type(part, PhantomData)
    }

    pub fn is_float(self) -> bool {
        self.kind() != LLVMIntegerTypeKind && self.bits().is_some()
    }

    queries! {
        fn is_variadic(self) -> bool, if self.kind() == LLVMFunctionTypeKind => LLVMIsFunctionVarArg(self.0) != 0;
        fn result(self) -> Type<'m>, if self.kind() == LLVMFunctionTypeKind => Type(LLVMGetReturnType(self.0), PhantomData);
        fn parameters(self) -> Vec<Type<'m>>, if self.kind() == LLVMFunctionTypeKind => {
            let mut types = vec![ptr::null_mut(); LLVMCountParamTypes(self.0) as usize];
            LLVMGetParamTypes(self.0, types.as_mut_ptr());
            types.into_iter().map(|raw| Type(raw, PhantomData)).collect()
        };
        /// The type belongs to the context, and not to the module.
        fn as_basic<'c>(self) -> BasicTypeEnum<'c>, if self.is_sized() => BasicTypeEnum::new(self.0);
        fn as_signature<'c>(self) -> FunctionType<'c>, if self.kind() == LLVMFunctionTypeKind => FunctionType::new(self.0);
    }

    pub fn text(self) -> String {
        // SAFETY: any type prints, into a string that is ours to free.
        unsafe { take_message(LLVMPrintTypeToString(self.0)) }
    }
}

/// Sizes and offsets, in bytes.
#[derive(Clone, Copy)]
pub struct Layout<'m>(LLVMTargetDataRef, PhantomData<&'m ()>);

impl<'m> Layout<'m> {
    pub fn of(module: &'m Module) -> Layout<'m> {
        // SAFETY: the module owns its layout, and stays borrowed.
        Layout(unsafe { LLVMGetModuleDataLayout(module.as_mut_ptr()) }, PhantomData)
    }

    pub fn pointer_width(self) -> u32 {
        // SAFETY: the layout is live.
        8 * unsafe { LLVMPointerSize(self.0) }
    }

    pub fn is_little_endian(self) -> bool {
        // SAFETY: the layout is live.
        unsafe { LLVMByteOrder(self.0) == LLVMByteOrdering::LLVMLittleEndian }
    }

    /// The distance between the elements of an array of this type.
    pub fn size(self, of: Type) -> u64 {
        // SAFETY: the type has a size.
        if of.is_sized() { unsafe { LLVMABISizeOfType(self.0, of.0) } } else { 0 }
    }

    pub fn align(self, of: Type) -> u32 {
        // SAFETY: the type has a size.
        if of.is_sized() { unsafe { LLVMABIAlignmentOfType(self.0, of.0) } } else { 1 }
    }

    /// Where a field or an element starts.
    pub fn offset(self, of: Type, index: u64) -> u64 {
        let part = of.part(index);
        if of.kind() == LLVMStructTypeKind && of.is_sized() {
            // SAFETY: it is a sized struct, and `part` has checked that it has this field.
            unsafe { LLVMOffsetOfElement(self.0, of.0, index as u32) }
        } else {
            index * self.size(part)
        }
    }
}
