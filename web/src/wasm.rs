//! Compiling a program of the `playground` package, and making its JavaScript bindings.

use std::{env, path::Path, process::Command};

use wasm_bindgen_cli_support::Bindgen;

use crate::{Options, Result, WEB, target_folder};

const TARGET: &str = "wasm32-unknown-unknown";

pub struct Build {
    cargo: Command,
    program: &'static str,
    profile_folder: &'static str,
}

impl Build {
    pub fn playground(levels: &[String], options: &Options) -> Self {
        let mut build = Self::new("playground", if options.quick { "debug" } else { "release" });
        if !options.quick {
            build.cargo.arg("--release");
        }
        let simd = format!("target.{TARGET}.rustflags = ['-Ctarget-feature=+simd128']");
        build.cargo.args(["--config", &simd]);
        build.cargo.env("PLAYGROUND_LEVELS", levels.join(" "));
        if options.with_pinned_moves {
            build.cargo.arg("--features=pinned_moves");
        }
        build
    }

    /// Unoptimised, since it shares no dependency with the site and would double the time.
    pub fn headless_without_simd() -> Self {
        let mut build = Self::new("headless", "debug");
        build.cargo.arg("--no-default-features");
        build
    }

    fn new(program: &'static str, profile_folder: &'static str) -> Self {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["build", "--locked", "--target", TARGET, "--bin", program]);
        cargo.arg("--manifest-path").arg(Path::new(WEB).join("playground/Cargo.toml"));
        cargo.arg("--target-dir").arg(target_folder());
        Self { cargo, program, profile_folder }
    }

    /// Writes `PROGRAM.js` and `PROGRAM_bg.wasm`.
    pub fn bind_into(mut self, folder: &Path) -> Result {
        if !self.cargo.status()?.success() {
            let advice = format!("If it lacks `core`, run `rustup target add {TARGET}`");
            return Err(format!("`{}` did not build. {advice}", self.program).into());
        }
        let built = target_folder().join(TARGET).join(self.profile_folder).join(self.program);
        let mut bindgen = Bindgen::new();
        bindgen.input_path(built.with_extension("wasm")).web(true)?.typescript(false);
        bindgen.remove_name_section(true).remove_producers_section(true).demangle(false);
        Ok(bindgen.generate(folder)?)
    }
}
