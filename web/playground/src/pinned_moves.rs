//! The games whose moves the tests pin, for a browser to run.

#[path = "../../../tests/suite/support"]
#[allow(dead_code, clippy::unwrap_used, reason = "only some of the tests' helpers are needed")]
mod support {
    pub mod game;
    pub mod geometry;
    pub mod moves;
    pub mod random;
    pub mod referee;
}

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_name = hashOfMoves)]
pub fn hash_of_moves() -> Vec<u64> {
    support::moves::hash_of_runs(false).into()
}

#[wasm_bindgen(js_name = pinnedHash)]
pub fn pinned_hash() -> Vec<u64> {
    support::moves::PINNED_HASH.into()
}

#[wasm_bindgen(js_name = hasSimd)]
pub fn has_simd() -> bool {
    cfg!(target_feature = "simd128")
}
