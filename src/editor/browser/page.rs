//! What the editor asks of the page and has an answer to at once.

use std::sync::LazyLock;

use thiserror::Error;
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::{Blob, HtmlAnchorElement, Url, Window};

#[derive(Debug, Error)]
#[error("{0}")]
pub(super) struct PageError(pub(super) String);

impl PageError {
    pub(super) fn missing(what: &str) -> Self {
        Self(format!("this browser has no {what}"))
    }
}

impl From<JsValue> for PageError {
    fn from(thrown: JsValue) -> Self {
        let message = thrown.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
        Self(message.unwrap_or_else(|| format!("{thrown:?}")))
    }
}

pub(super) fn window() -> Result<Window, PageError> {
    web_sys::window().ok_or_else(|| PageError::missing("window"))
}

/// A new element that is not on the page.
pub(super) fn element<T: JsCast>(tag: &str) -> Result<T, PageError> {
    let document = window()?.document().ok_or_else(|| PageError::missing("document"))?;
    Ok(document.create_element(tag)?.unchecked_into())
}

pub(in crate::editor) fn has_coarse_pointer() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        let query =
            window().ok().and_then(|window| window.match_media("(pointer: coarse)").ok()?);
        query.is_some_and(|query| query.matches())
    });
    *ANSWER
}

/// Using the clipboard of a page that has none would stop the game.
pub(super) fn has_clipboard() -> bool {
    window().is_ok_and(|window| window.is_secure_context())
}

/// With its `#`, or empty.
pub(super) fn fragment() -> String {
    window().ok().and_then(|window| window.location().hash().ok()).unwrap_or_default()
}

/// Changes the address with no new entry in the history, and returns all of it.
pub(super) fn set_fragment(fragment: &str) -> Result<String, PageError> {
    let window = window()?;
    let (old, history) = (window.location().href()?, window.history()?);
    let new = [old.split('#').next().unwrap_or_default(), fragment].concat();
    history.replace_state_with_url(&history.state()?, "", Some(&new))?;
    Ok(new)
}

pub(super) fn download(name: &str, text: &str) -> Result<(), PageError> {
    /// Some browsers read the file only once the user has said where to put it.
    const KEPT_MILLISECONDS: i32 = 600_000;
    let blob = Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into()))?;
    let (address, anchor) =
        (Url::create_object_url_with_blob(&blob)?, element::<HtmlAnchorElement>("a")?);
    anchor.set_href(&address);
    anchor.set_download(name);
    anchor.click();
    let release = Closure::once_into_js(move || drop(Url::revoke_object_url(&address)));
    window()?.set_timeout_with_callback_and_timeout_and_arguments_0(
        release.unchecked_ref(),
        KEPT_MILLISECONDS,
    )?;
    Ok(())
}
