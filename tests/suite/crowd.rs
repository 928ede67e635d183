mod determinism;
mod endless;
mod jams;
mod passing;
mod rules;
mod settling;
