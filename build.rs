//! Links the command so that it starts quickly.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Relocating the program's tables at each start costs as much as parsing a small shader.
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-unknown-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
