use bevy_egui::egui::{TouchDeviceId, TouchId, TouchPhase};

use super::*;

impl Designer {
    /// As bevy_egui sends it: the first finger is the pointer too.
    fn touch(&mut self, finger: u64, phase: TouchPhase, tile: [i32; 2]) {
        let (pos, id, button) = (self.position(tile), TouchId(finger), PointerButton::Primary);
        let change = |pressed| Event::PointerButton { pos, button, pressed, modifiers: default() };
        self.event(Event::Touch { device_id: TouchDeviceId(0), id, phase, pos, force: None });
        let events = match phase {
            _ if finger > 0 => vec![],
            TouchPhase::Start => vec![Event::PointerMoved(pos), change(true)],
            TouchPhase::Move => vec![Event::PointerMoved(pos)],
            TouchPhase::End => vec![change(false), Event::PointerGone],
            TouchPhase::Cancel => vec![Event::PointerGone],
        };
        events.into_iter().for_each(|event| self.event(event));
        self.settle();
    }
}

#[test]
fn one_finger_paints_and_a_second_or_a_cancelled_touch_takes_that_back() {
    let mut designer = Designer::new(OPEN);
    designer.touch(0, TouchPhase::Start, [0, 1]);
    designer.touch(0, TouchPhase::Move, [1, 1]);
    designer.touch(0, TouchPhase::End, [1, 1]);
    let painted = "..... ##... .....";
    assert_eq!(designer.rows(), painted);

    designer.touch(0, TouchPhase::Start, [3, 1]);
    assert_ne!(designer.rows(), painted);
    designer.touch(1, TouchPhase::Start, [4, 2]);
    designer.touch(0, TouchPhase::Move, [2, 0]);
    designer.touch(1, TouchPhase::End, [4, 2]);
    designer.touch(0, TouchPhase::Move, [1, 0]);
    designer.touch(0, TouchPhase::End, [1, 0]);
    assert_eq!(designer.rows(), painted);

    designer.touch(0, TouchPhase::Start, [3, 1]);
    designer.touch(0, TouchPhase::Cancel, [3, 1]);
    assert_eq!(designer.rows(), painted);
    designer.command(Key::Z);
    assert_eq!(designer.rows(), "..... ..... .....");
}
