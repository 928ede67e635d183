//! Builds the playground into a static site, and serves it.

mod server;
mod wasm;

use std::{
    error::Error,
    fs,
    io::Write,
    net::SocketAddr,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use flate2::{Compression, write::GzEncoder};

use wasm::Build;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const WEB: &str = env!("CARGO_MANIFEST_DIR");

/// Builds the playground into web/dist, and serves it
#[derive(Parser)]
struct Options {
    /// Where to serve it; 0.0.0.0:8080 lets a tablet on the same network in
    #[arg(long, default_value = "127.0.0.1:8080")]
    address: SocketAddr,

    /// Only build it
    #[arg(long, conflicts_with = "address")]
    no_serve: bool,

    /// Do not optimise: it builds much sooner, and is a far larger download
    #[arg(long)]
    quick: bool,

    /// Add the games whose moves the tests pin, and build them without SIMD into web/tests/scalar
    #[arg(long)]
    with_pinned_moves: bool,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result {
    let (web, site) = (Path::new(WEB), Path::new(WEB).join("dist"));
    let levels = copy_files(&web.join("../assets/levels"), &site.join("assets/levels"))?;
    copy_files(&web.join("page"), &site)?;
    Build::playground(&levels, options).bind_into(&site)?;
    let level = if options.quick { Compression::fast() } else { Compression::best() };
    let size = compress(&site.join("playground_bg.wasm"), level)?;
    // A host may not say how long a file is, and the page needs that to show its progress.
    let page = fs::read_to_string(site.join("index.html"))?;
    fs::write(site.join("index.html"), page.replace("{wasm_bytes}", &size.to_string()))?;
    println!("Built {}, a download of {:.1} MB", site.display(), size as f64 / 1e6);

    if options.with_pinned_moves {
        Build::headless_without_simd().bind_into(&web.join("tests/scalar"))?;
    }
    if options.no_serve { Ok(()) } else { server::serve(&site, options.address) }
}

/// Returns their names, in order.
fn copy_files(from: &Path, to: &Path) -> Result<Vec<String>> {
    fs::create_dir_all(to)?;
    let mut names = Vec::new();
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        fs::copy(from.join(&name), to.join(&name))?;
        names.push(name.to_string_lossy().into_owned());
    }
    names.sort();
    Ok(names)
}

/// Replaces the file with a `.gz`, and returns the size of that. The page unpacks it, so the download
/// is small on a host that compresses nothing.
fn compress(path: &Path, level: Compression) -> Result<usize> {
    let mut encoder = GzEncoder::new(Vec::new(), level);
    encoder.write_all(&fs::read(path)?)?;
    let packed = encoder.finish()?;
    fs::write(path.with_added_extension("gz"), &packed)?;
    fs::remove_file(path)?;
    Ok(packed.len())
}

fn target_folder() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR")
        .map_or_else(|| Path::new(WEB).join("target"), PathBuf::from)
}
