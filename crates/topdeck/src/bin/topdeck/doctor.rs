//! `topdeck doctor`: tries each thing that topdeck needs from this computer on a small program.

use crate::failure::{Failure, Result};
use crate::files;
use std::path::Path;
#[cfg(feature = "compiler")]
use {
    topdeck_backend::LLVM_VERSION,
    topdeck_toolchain::{Clang, Libcxx},
};

/// What works, or else what is wrong and how to mend it.
type Finding = std::result::Result<String, String>;

struct Check {
    name: &'static str,
    /// What few programs need, or what was left out of the build, may be absent.
    is_needed: bool,
    run: fn() -> Finding,
}

const CHECKS: &[Check] = &[
    #[cfg(feature = "compiler")]
    Check { name: "LLVM", is_needed: true, run: llvm },
    #[cfg(feature = "compiler")]
    Check { name: "clang", is_needed: true, run: clang },
    #[cfg(feature = "compiler")]
    Check { name: "C++", is_needed: false, run: libcxx },
    #[cfg(feature = "compiler")]
    Check { name: "rustc", is_needed: false, run: rustc },
    #[cfg(not(feature = "compiler"))]
    Check { name: "LLVM", is_needed: false, run: || Err(crate::advice::explain(&topdeck::Error::NoCompiler)) },
    #[cfg(feature = "gpu")]
    Check { name: "GPU", is_needed: true, run: shaders },
    #[cfg(not(feature = "gpu"))]
    Check { name: "GPU", is_needed: false, run: || Err(crate::failure::NO_GPU.into()) },
];

pub fn doctor() -> Result<()> {
    let mut broken = Vec::new();
    for &Check { name, is_needed, run } in CHECKS {
        let (verdict, finding) = match run() {
            Ok(facts) => ("ok", facts),
            Err(advice) if is_needed => {
                broken.push(name);
                ("broken", advice)
            }
            Err(advice) => ("absent", advice),
        };
        let finding = finding.replace('\n', &format!("\n{:14}", ""));
        files::write(Path::new("-"), format!("{name:<6}{verdict:<8}{finding}\n"))?;
    }
    if broken.is_empty() { Ok(()) } else { Err(Failure::other(format!("{} must be mended", broken.join(" and ")))) }
}

#[cfg(feature = "compiler")]
fn llvm() -> Finding {
    let module =
        topdeck_backend::Input { name: "a test module".into(), bytes: b"define i32 @main() { ret i32 0 }".into() };
    match topdeck_backend::target(&[module]) {
        Ok(_) => Ok(format!("LLVM {LLVM_VERSION} read a module")),
        Err(cause) => Err(format!("{cause}\nInstall LLVM {LLVM_VERSION} again, and then topdeck")),
    }
}

#[cfg(feature = "compiler")]
fn clang() -> Finding {
    let source = r#"#include <stdio.h>
        int main(void) { printf("%d", (getchar() - '0') * 7); }"#;
    let Clang { program, version } = Clang::find().map_err(|cause| cause.to_string())?;
    match try_out(&topdeck::Cpu, "a test.c", source) {
        Ok(()) => Ok(format!("{} ({version}) compiled C, and the deck played", program.display())),
        Err(cause) => Err(format!("{cause}\nInstall clang {LLVM_VERSION}, or name one that works in TOPDECK_CLANG")),
    }
}

#[cfg(feature = "compiler")]
fn libcxx() -> Finding {
    let source = "#include <iostream>
        int main() { int n; std::cin >> n; std::cout << n * 7; }";
    let Libcxx { headers } = Clang::find().and_then(|clang| Libcxx::find(&clang)).map_err(|cause| cause.to_string())?;
    match try_out(&topdeck::Cpu, "a test.cpp", source) {
        Ok(()) => Ok(format!("clang compiled C++ with the libc++ in {}, and the deck played", headers.display())),
        Err(cause) => Err(format!("{cause}\nOnly C++ needs it. Install the libc++ that has clang's version")),
    }
}

#[cfg(feature = "compiler")]
fn rustc() -> Finding {
    let source = r#"#![no_std]
        unsafe extern "C" { safe fn putchar(byte: i32) -> i32; }
        #[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
        #[unsafe(no_mangle)] extern "C" fn main() -> i32 { putchar(52); putchar(50); 0 }"#;
    match try_out(&topdeck::Cpu, "a test.rs", source) {
        Ok(()) => Ok("rustc compiled Rust, and the deck played".into()),
        Err(cause) => Err(format!(
            "{cause}\nOnly .rs files need it. They need clang, and a rustc whose LLVM (`rustc -vV`) is {LLVM_VERSION} \
             or older"
        )),
    }
}

#[cfg(feature = "gpu")]
fn shaders() -> Finding {
    let shader = topdeck::Shader::open().map_err(|cause| cause.to_string())?;
    let adapter = shader.adapter();
    match try_out(&shader, "a test.b", "+++++++[>+++++++<-]>+++.--.") {
        Ok(()) => Ok(format!("{adapter} ran Brainfuck in shaders")),
        Err(cause) => Err(format!(
            "{adapter}: {cause}\nUpdate its driver, or choose another with WGPU_BACKEND=vulkan, dx12 or metal"
        )),
    }
}

/// Every test program reads 6 or nothing, and prints 42.
#[cfg(any(feature = "compiler", feature = "gpu"))]
fn try_out(
    engine: &dyn topdeck::Engine,
    name: &str,
    text: &str,
) -> std::result::Result<(), Box<dyn std::error::Error>> {
    use std::time::{Duration, Instant};
    use topdeck::{Program, Recording, Source};
    /// A broken driver may never let the program end.
    const PATIENCE: Duration = Duration::from_secs(60);

    let program = Program::load(&[Source::new(name, text)], &Default::default(), &mut Vec::new())?;
    let mut host = Recording { deadline: Some(Instant::now() + PATIENCE), ..Recording::default() };
    engine.run(&program, &Default::default(), &mut std::io::Cursor::new("6"), &mut host)?;
    match &host.output[..] {
        b"42" => Ok(()),
        output => Err(format!("a test program printed `{}` instead of 42", output.escape_ascii()).into()),
    }
}
