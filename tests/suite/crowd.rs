mod determinism;
mod endless;
mod jams;
mod large;
mod passing;
mod rules;
mod settling;
