//! Which of the files that the user gave is the map, and which are those that it refers to.

use std::{io, path::Path};

use crate::{
    editor::state::has_extension,
    level::{FileItem, LevelFile, LevelReader},
};

pub(super) struct LocalFile {
    /// Only a name, unless it came in a folder.
    pub(super) path: String,
    pub(super) bytes: Vec<u8>,
}

/// A map that refers to files that did not come with it.
pub(super) struct Incomplete {
    /// The map comes first.
    files: Vec<LocalFile>,
    missing: Vec<String>,
}

/// The level among `files`, and its name. If they have what `incomplete` lacks, it is that map.
pub(super) fn gather(
    mut files: Vec<LocalFile>,
    incomplete: &mut Option<Incomplete>,
) -> Option<(LevelFile, String)> {
    // A map that the user has picked out is wanted for itself, and one in a folder only comes along.
    let is_picked = |file: &LocalFile| !file.path.contains('/') && is_map(file, &files);
    let is_supplied =
        |map: &Incomplete| map.missing.iter().any(|path| find(&files, path).is_some());
    match incomplete.take().filter(|map| is_supplied(map) && !files.iter().any(is_picked)) {
        Some(map) => drop(files.splice(..0, map.files)),
        None if files.len() > 1 => {
            let place = files.iter().position(|file| is_map(file, &files));
            files.rotate_left(place.unwrap_or(0));
        }
        None => {}
    }

    let (main, mut missing) = (files.first()?, Vec::new());
    let gathered = (with_references(main, &files, &mut missing), name_of(&main.path).to_owned());
    *incomplete = (!missing.is_empty()).then_some(Incomplete { files, missing });
    Some(gathered)
}

fn is_map(file: &LocalFile, files: &[LocalFile]) -> bool {
    // A tileset or a template may end in `.json` as well.
    let has_layers = || {
        let contents =
            LevelReader::default().contents(&with_references(file, files, &mut Vec::new()));
        contents.is_ok_and(|contents| contents.items().iter().any(FileItem::is_layer))
    };
    let path = Path::new(&file.path);
    has_extension(path, &["tmx", "tmj", "ldtk"])
        || has_extension(path, &["json", "xml"]) && has_layers()
}

fn with_references(main: &LocalFile, files: &[LocalFile], missing: &mut Vec<String>) -> LevelFile {
    LevelFile::new(main.bytes.clone()).with_referenced_from(|path| {
        let found = find(files, path).map(|file| file.bytes.clone());
        found.ok_or_else(|| {
            missing.push(path.into());
            io::Error::other("open or drop that file or its folder next, and the map opens")
        })
    })
}

/// The file of that name, and of several the one whose folders agree most.
fn find<'a>(files: &'a [LocalFile], path: &str) -> Option<&'a LocalFile> {
    let agreement = |file: &&LocalFile| {
        file.path.rsplit('/').zip(path.rsplit('/')).take_while(|(one, other)| one == other).count()
    };
    files.iter().filter(|file| agreement(file) > 0).max_by_key(agreement)
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
