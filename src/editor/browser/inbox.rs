//! What the page sends between frames: files, pasted text and changes of the address.

use std::cell::{Cell, RefCell};

use wasm_bindgen::{JsCast, closure::Closure};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{DragEvent, Element, Event, EventTarget, FileList, HtmlInputElement, KeyboardEvent};

use super::page::{self, PageError};
use crate::level::{Level, LevelError};

pub(super) enum Arrival {
    Files(Vec<LocalFile>),
    Text(String),
    Fragment(String),
    Failure(String),
}

pub(super) struct LocalFile {
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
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
    on(&window, "dragover", |event: Event| {
        if is_for_editor(&event) {
            event.prevent_default();
        }
    })?;
    on(&window, "drop", |event: DragEvent| {
        if is_for_editor(&event) {
            event.prevent_default();
            read_later(event.data_transfer().and_then(|dropped| dropped.files()));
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
    on(&chooser, "change", |_: Event| read_later(CHOOSER.take().and_then(|it| it.files())))?;
    chooser.click();
    CHOOSER.set(Some(chooser));
    Ok(())
}

pub(super) fn ask_for_clipboard() {
    let read = async {
        if !page::has_clipboard() {
            return Err(PageError("only a page on https or localhost has one".into()));
        }
        Ok(JsFuture::from(page::window()?.navigator().clipboard().read_text()).await?)
    };
    spawn_local(async {
        send(match read.await {
            Ok(text) => Arrival::Text(text.as_string().unwrap_or_default()),
            Err(error) => Arrival::Failure(format!("The clipboard could not be read: {error}")),
        });
    });
}

fn read_later(list: Option<FileList>) {
    // A drop's list is emptied when its event ends, but the files in it stay readable.
    let files: Vec<_> =
        list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at))).collect();
    spawn_local(
        async move { send(read(files).await.map_or_else(Arrival::Failure, Arrival::Files)) },
    );
}

async fn read(files: Vec<web_sys::File>) -> Result<Vec<LocalFile>, String> {
    let (mut read, mut size) = (Vec::new(), 0.0);
    for file in files {
        let name = file.name();
        size += file.size();
        if size > Level::MAX_FILE_SIZE as f64 {
            return Err(format!("{name}: {}", LevelError::FileTooLarge));
        }
        let buffer = JsFuture::from(file.array_buffer()).await;
        let buffer = buffer.map_err(|error| format!("{name}: {}", PageError::from(error)))?;
        read.push(LocalFile { name, bytes: js_sys::Uint8Array::new(&buffer).to_vec() });
    }
    Ok(read)
}
