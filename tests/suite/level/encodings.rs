//! Encodings and line ends change nothing.

use bevy_gridflow::level::Level;

use super::assert_refused;

#[test]
fn every_kind_reads_as_utf_8_and_as_marked_utf_16() {
    let native = Level::parse("S.#\n..T").unwrap().to_ron().unwrap();
    let map = "type octile\nheight 1\nwidth 2\nmap\n.@\n";
    for original in
        ["Étage\nS.█\n..T\n", "────\n│S E\n────", "[[0, 1], // top\n[1, 0]]", map, &native]
    {
        let expected = Level::parse(original).unwrap();
        for (mark, line_end) in [("", "\n"), ("", "\r"), ("\u{feff}", "\r\n"), ("", "\r\r\n")] {
            let text = mark.to_owned() + &original.replace('\n', line_end);
            let mut forms: Vec<Vec<u8>> = vec![text.bytes().collect()];
            if !mark.is_empty() {
                forms.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
                forms.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
            }
            for bytes in forms {
                assert_eq!(Level::from_bytes(&bytes).as_ref(), Ok(&expected), "{bytes:?}");
            }
        }
    }
}

#[test]
fn a_stray_byte_stops_a_file_only_in_a_cell() {
    let board = |bytes: &[u8]| Level::from_bytes(bytes).unwrap().board().to_string();
    assert_eq!(board(b"\xC9tage 2\nS.#\n\x1A"), "..#\n");
    assert_eq!(board(b"\xEF\xBB\xBFCaf\xE9\r\nS.#"), "..#\n");
    let map = b"<map orientation='orthogonal' width='1' height='1' tilewidth='1' tileheight='1'>\
        <layer name='Walls' class='caf\xE9'><data encoding='csv'>1</data></layer></map>";
    assert_eq!(board(map), "#\n");

    assert_refused(b"S.\xC4.", 1, 3, "\"\u{fffd}\"");
    assert_refused(b"\xEF\xBB\xBF..\r\n.\xFF", 2, 2, "\"\u{fffd}\"");
    assert_refused(b"\xFF\xFE.\0\0\xD8.\0", 1, 2, "\"\u{fffd}\"");
}
