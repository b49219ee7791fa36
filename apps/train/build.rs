//! Records where libtorch is in the program, so that nobody has to set a library path.

use std::env::var;
use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let Ok(library_folder) = var("DEP_TCH_LIBTORCH_LIB") else { return };
    println!("cargo::rustc-link-arg=-Wl,-rpath,{library_folder}");
    if var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // The old kind of path outranks LD_LIBRARY_PATH, where conda or a cluster may have another libtorch.
        println!("cargo::rustc-link-arg=-Wl,--disable-new-dtags");
    }
    // Nothing calls the CUDA library by name, so the linker would drop it and CUDA would look absent.
    if Path::new(&library_folder).join("libtorch_cuda.so").exists() {
        println!("cargo::rustc-link-arg=-Wl,--push-state,--no-as-needed,-ltorch_cuda,--pop-state");
    }
    // PyTorch's archive has the first of these, and its wheel the second.
    for file in ["build-version", "version.py"].map(|name| Path::new(&library_folder).with_file_name(name)) {
        if let Ok(version) = std::fs::read_to_string(&file) {
            println!("cargo::rerun-if-changed={}", file.display());
            println!("cargo::rustc-env=LIBTORCH_VERSION_FILE={}", file.display());
            println!("cargo::rustc-env=LIBTORCH_VERSION_TEXT={}", version.replace(['\r', '\n'], ""));
        }
    }
}
