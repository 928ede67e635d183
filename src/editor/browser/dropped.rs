//! Reading the files and folders that the user drops or chooses.

use std::path::Path;

use js_sys::{Array, Function, Promise, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileList};

use super::{local_files::LocalFile, page::PageError};
use crate::{
    editor::state::has_extension,
    level::{Level, LevelError},
};

/// What is read of a folder, whose art and sound would be too much.
const MAP_PARTS: &[&str] =
    &["tmx", "tmj", "tsx", "tsj", "tx", "tj", "xml", "json", "ldtk", "ldtkl"];

/// A drop is emptied when its event ends, but these stay readable.
pub(super) enum Source {
    File(File),
    /// A `FileSystemEntry`: a folder, or something in one.
    Entry(JsValue),
}

impl Source {
    pub(super) fn all_in(list: Option<FileList>) -> Vec<Self> {
        let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at)));
        files.map(Self::File).collect()
    }

    pub(super) fn all_dropped(drop: &DataTransfer) -> Vec<Self> {
        let source = |item: JsValue| {
            let entry = call(&item, "webkitGetAsEntry", &Array::new()).ok();
            let file = || call(&item, "getAsFile", &Array::new()).ok()?.dyn_into().ok();
            entry.filter(is_folder).map(Self::Entry).or_else(|| file().map(Self::File))
        };
        Array::from(&property(drop, "items")).iter().filter_map(source).collect()
    }
}

pub(super) async fn read(mut waiting: Vec<Source>) -> Result<Vec<LocalFile>, PageError> {
    let (mut read, mut size) = (Vec::new(), 0.0);
    waiting.reverse();
    while let Some(source) = waiting.pop() {
        let (path, file) = match source {
            Source::File(file) => (file.name(), file),
            Source::Entry(folder) if is_folder(&folder) => {
                waiting.extend(entries_of(&folder).await?.into_iter().map(Source::Entry));
                continue;
            }
            Source::Entry(entry) => {
                let path = property(&entry, "fullPath").as_string().unwrap_or_default();
                if !has_extension(Path::new(&path), MAP_PARTS) {
                    continue;
                }
                (path, answer(&entry, "file").await?.unchecked_into())
            }
        };
        size += file.size();
        if size > Level::MAX_FILE_SIZE as f64 {
            return Err(PageError(format!("{path}: {}", LevelError::FileTooLarge)));
        }
        let buffer = JsFuture::from(file.array_buffer()).await;
        let buffer =
            buffer.map_err(|error| PageError(format!("{path}: {}", PageError::from(error))))?;
        read.push(LocalFile { path, bytes: js_sys::Uint8Array::new(&buffer).to_vec() });
    }
    if read.is_empty() {
        return Err(PageError(
            "Drop a level's file, or a folder that has a Tiled or LDtk map".into(),
        ));
    }
    Ok(read)
}

async fn entries_of(folder: &JsValue) -> Result<Vec<JsValue>, JsValue> {
    let (reader, mut entries) = (call(folder, "createReader", &Array::new())?, Vec::new());
    loop {
        let batch = Array::from(&answer(&reader, "readEntries").await?);
        if batch.length() == 0 {
            return Ok(entries);
        }
        entries.extend(batch.iter());
    }
}

fn is_folder(entry: &JsValue) -> bool {
    property(entry, "isDirectory").is_truthy()
}

fn property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

fn call(object: &JsValue, method: &str, arguments: &Array) -> Result<JsValue, JsValue> {
    Reflect::apply(&property(object, method).dyn_into::<Function>()?, object, arguments)
}

/// Calls a method that answers through a callback for success and one for failure.
async fn answer(object: &JsValue, method: &str) -> Result<JsValue, JsValue> {
    let mut begin = |succeed: Function, fail: Function| {
        if let Err(error) = call(object, method, &Array::of2(&succeed, &fail)) {
            fail.call1(&JsValue::NULL, &error).ok();
        }
    };
    JsFuture::from(Promise::new(&mut begin)).await
}
