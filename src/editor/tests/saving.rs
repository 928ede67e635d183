use std::path::{Path, PathBuf};

use bevy::window::{PrimaryWindow, WindowCloseRequested};

use super::*;

const EDITED: &str = "..... ..#.. .....";

pub(super) fn drop_file(designer: &mut Designer, path: &Path) {
    let drop = FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf: path.into() };
    designer.world().write_message(drop);
    designer.settle();
}

/// A level that was opened from a file in `folder`, and then edited.
fn edited_file(folder: &Path) -> (Designer, PathBuf) {
    let (mut designer, path) = (Designer::new("."), folder.join("open.level.ron"));
    Level::parse(OPEN).unwrap().save(&path).unwrap();
    drop_file(&mut designer, &path);
    designer.drag(&[[2, 1]]);
    assert!(designer.is_unsaved() && designer.query_by_label("unsaved").is_some());
    (designer, path)
}

#[test]
fn saving_writes_what_was_authored() {
    let folder = tempfile::tempdir().unwrap();
    let (mut designer, path) = edited_file(folder.path());
    designer.press(Key::N);
    designer.command(Key::S);
    let saved = Level::load(path).unwrap();
    assert_eq!((saved.starts()[0].tile(), &saved), (IVec2::new(0, 2), &designer.level()));
    assert!(!designer.is_unsaved());
    designer.command(Key::Z);
    assert!(designer.is_unsaved());
}

#[test]
fn unsaved_work_is_dropped_only_when_the_user_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let (mut designer, path) = edited_file(folder.path());
    let replacements: [&dyn Fn(&mut Designer); 3] = [
        &|designer| designer.command(Key::N),
        &|designer| drop_file(designer, &path),
        &|designer| designer.send(Event::Paste("S#T".into())),
    ];
    for replace in replacements {
        replace(&mut designer);
        designer.click("Cancel");
        assert_eq!(designer.rows(), EDITED);
    }
    designer.send(Event::Paste("S#T".into()));
    designer.click("Discard");
    assert_eq!(designer.rows(), ".#.");
}

#[test]
fn closing_the_window_asks_and_saves_first() {
    let folder = tempfile::tempdir().unwrap();
    let (mut designer, path) = edited_file(folder.path());
    let window = designer.world().spawn(PrimaryWindow).id();
    designer.world().write_message(WindowCloseRequested { window });
    designer.settle();
    assert_eq!(designer.state().should_exit(), None);
    designer.get_by_label("Save").click();
    designer.step();
    assert_eq!(designer.state().should_exit(), Some(AppExit::Success));
    assert!(Level::load(path).unwrap().board().is_wall(IVec2::new(2, 1)));
}

#[test]
fn a_failed_save_keeps_the_edits_and_stops_what_waited_on_it() {
    let folder = tempfile::tempdir().unwrap();
    let (mut designer, _) = edited_file(folder.path());
    folder.close().unwrap();
    designer.command(Key::N);
    designer.click("Save");
    assert!(designer.query_by_label_contains("Not saved").is_some());
    assert!(designer.is_unsaved());
    assert_eq!(designer.rows(), EDITED);
}

#[test]
fn a_broken_file_shows_its_fault_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (mut designer, path) = edited_file(folder.path());
    std::fs::write(&path, "S..\n.?.\n..T").unwrap();
    drop_file(&mut designer, &path);
    assert!(designer.query_by_label_contains("line 2, column 2").is_some());
    assert_eq!(designer.rows(), EDITED);
}

#[test]
fn a_copied_level_pastes_whole() {
    let mut designer = Designer::new("S#~\n.3T");
    designer.event(Event::Copy);
    designer.step();
    let [egui::OutputCommand::CopyText(text)] = &designer.output().platform_output.commands[..]
    else {
        panic!("nothing was copied");
    };
    let mut other = Designer::new(".");
    other.send(Event::Paste(text.clone()));
    assert_eq!(other.level(), designer.level());
}
