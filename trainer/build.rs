//! Records where libtorch is in the program, so that nobody has to set a library path.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let Ok(library_folder) = std::env::var("DEP_TCH_LIBTORCH_LIB") else { return };
    println!("cargo::rustc-link-arg=-Wl,-rpath,{library_folder}");
    // Nothing calls the CUDA library by name, so the linker would drop it and CUDA would look absent.
    if std::path::Path::new(&library_folder).join("libtorch_cuda.so").exists() {
        println!("cargo::rustc-link-arg=-Wl,--push-state,--no-as-needed,-ltorch_cuda,--pop-state");
    }
}
