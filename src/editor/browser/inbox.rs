//! What the page sends between frames: files, pasted text and changes of the address.

use std::cell::{Cell, RefCell};

use wasm_bindgen::{JsCast, closure::Closure};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Clipboard, DragEvent, Element, Event, EventTarget, HtmlInputElement, KeyboardEvent};

use super::{
    draft,
    dropped::{self, Source},
    local_files::LocalFile,
    page::{self, PageError},
};

pub(super) enum Arrival {
    Files(Vec<LocalFile>),
    Text(String),
    Fragment(String),
    Success(&'static str),
    Failure(String),
}

// A page has one thread, and its objects cannot be put in a resource.
thread_local! {
    static ARRIVALS: RefCell<Vec<Arrival>> = const { RefCell::new(Vec::new()) };
    static IS_OPEN: Cell<bool> = const { Cell::new(false) };
    /// Safari forgets a chooser to which nothing refers.
    static CHOOSER: RefCell<Option<HtmlInputElement>> = const { RefCell::new(None) };
}

/// While it is closed, drops and keys are left to the game and the browser.
pub(super) fn set_open(is_open: bool) {
    IS_OPEN.set(is_open);
}

pub(super) fn take() -> Vec<Arrival> {
    if IS_OPEN.get() { ARRIVALS.take() } else { Vec::new() }
}

fn send(arrival: Arrival) {
    ARRIVALS.with_borrow_mut(|arrivals| arrivals.push(arrival));
}

pub(super) fn listen() -> Result<(), PageError> {
    let window = page::window()?;
    on(&window, "hashchange", |_: Event| send(Arrival::Fragment(page::fragment())))?;
    on(&window, "beforeunload", |event: Event| {
        if !draft::make_safe() {
            event.prevent_default();
        }
    })?;
    // A phone closes a tab without that event, and another tab may remove this one's work at any time.
    for name in ["storage", "visibilitychange"] {
        on(&window, name, |_: Event| _ = draft::make_safe())?;
    }
    on(&window, "dragover", |event: Event| {
        if is_for_editor(&event) {
            event.prevent_default();
        }
    })?;
    on(&window, "drop", |event: DragEvent| {
        if is_for_editor(&event) {
            event.prevent_default();
            read_later(
                event.data_transfer().map(|it| Source::all_dropped(&it)).unwrap_or_default(),
            );
        }
    })?;
    // winit cancels every key that reaches the canvas, and the browser then neither copies nor pastes.
    on(&window, "keydown", |event: KeyboardEvent| {
        if is_for_editor(&event)
            && page::has_clipboard()
            && (event.ctrl_key() || event.meta_key())
            && matches!(event.key().as_str(), "c" | "v" | "x")
        {
            event.stop_propagation();
        }
    })
}

fn is_for_editor(event: &Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    IS_OPEN.get() && target.is_some_and(|target| target.tag_name() == "CANVAS")
}

/// Calls `handler` before the listeners of the event's own target, for as long as `target` lasts.
fn on<E: JsCast>(
    target: &EventTarget,
    name: &str,
    handler: impl Fn(E) + 'static,
) -> Result<(), PageError> {
    let handler =
        Closure::<dyn Fn(Event)>::new(move |event: Event| handler(event.unchecked_into()));
    let handler = handler.into_js_value();
    Ok(target.add_event_listener_with_callback_and_bool(name, handler.unchecked_ref(), true)?)
}

pub(super) fn ask_for_files() -> Result<(), PageError> {
    let chooser: HtmlInputElement = page::element("input")?;
    chooser.set_type("file");
    chooser.set_multiple(true);
    on(&chooser, "change", |_: Event| {
        read_later(Source::all_in(CHOOSER.take().and_then(|it| it.files())))
    })?;
    chooser.click();
    CHOOSER.set(Some(chooser));
    Ok(())
}

fn clipboard() -> Result<Clipboard, PageError> {
    if !page::has_clipboard() {
        return Err(PageError("only a page on https or localhost has a clipboard".into()));
    }
    Ok(page::window()?.navigator().clipboard())
}

/// The browser may refuse, so the user is told `done` or `failed` only once it has answered.
pub(super) fn copy(text: String, done: &'static str, failed: &'static str) {
    let write =
        async move { Ok::<_, PageError>(JsFuture::from(clipboard()?.write_text(&text)).await?) };
    spawn_local(async move {
        send(match write.await {
            Ok(_) => Arrival::Success(done),
            Err(error) => Arrival::Failure(format!("{failed}: {error}")),
        });
    });
}

pub(super) fn ask_for_clipboard() {
    let read = async { Ok::<_, PageError>(JsFuture::from(clipboard()?.read_text()).await?) };
    spawn_local(async {
        send(match read.await {
            Ok(text) => Arrival::Text(text.as_string().unwrap_or_default()),
            Err(error) => Arrival::Failure(format!("The clipboard could not be read: {error}")),
        });
    });
}

fn read_later(sources: Vec<Source>) {
    spawn_local(async move {
        let files = dropped::read(sources).await;
        send(files.map_or_else(|error| Arrival::Failure(error.to_string()), Arrival::Files));
    });
}
