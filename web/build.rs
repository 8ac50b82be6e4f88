//! Lists the files under `static/`, so that each becomes part of the binary.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=static");
    let mut routes = Vec::new();
    list("static", &mut routes)?;
    routes.sort();
    let entry =
        |route| format!("(\"/{route}\", include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{route}\"))),");
    let entries: String = routes.iter().map(entry).collect();
    let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("cargo sets OUT_DIR"))?;
    fs::write(Path::new(&out).join("files.rs"), format!("&[{entries}]"))
}

fn list(folder: &str, routes: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let route = format!("{folder}/{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            list(&route, routes)?;
        } else if [".css", ".js", ".svg"].iter().any(|ending| route.ends_with(ending)) {
            routes.push(route);
        }
    }
    Ok(())
}
