//! Writes the tests' sample files into a corpus for each fuzz target: `cargo run --example fuzz_seeds FOLDER`.

#[path = "../tests/io/samples/mod.rs"]
mod samples;

use std::path::PathBuf;
use std::{fs, io};

fn main() -> io::Result<()> {
    let corpora = PathBuf::from(std::env::args_os().nth(1).ok_or_else(|| io::Error::other("name a folder"))?);
    let lists = samples::LISTS.iter().enumerate().map(|(index, &list)| (format!("{index}.list"), list.into()));
    let documents = (0..).zip(samples::three_mf_documents()).map(|(index, text)| (format!("{index}.3mf"), text.into()));
    let others = lists.chain(documents).chain([("parts.mtl".into(), samples::MTL.into())]);
    for (name, bytes) in samples::models().into_iter().chain(others) {
        let target = match name.rsplit('.').next().unwrap_or_default() {
            "ply" | "glb" if name.starts_with("splats") => "splats",
            "glb" => "gltf",
            "laz" => "las",
            "pts" => "xyz",
            "3mf" => "three_mf",
            extension => extension,
        };
        fs::create_dir_all(corpora.join(target))?;
        fs::write(corpora.join(target).join(&name), bytes)?;
    }
    Ok(())
}
