//! Lets this crate's own tests find libtorch.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if let Ok(library_folder) = std::env::var("DEP_TCH_LIBTORCH_LIB") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{library_folder}");
    }
}
