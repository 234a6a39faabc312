//! Text that is half written, or no shader at all. A shader is read after each edit in the editor.

use proptest::prelude::*;

use super::invariants::check;

const PIECES: &str = r#"(void |vertex|fragment|uniform |instance |instance_index|struct |float |VERTEX|ALPHA|FRAGCOORD|discard|@@>|//|/\*|é|[{}()\[\];:,.=+"\\@ a\n]){0,40}"#;

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..super::seeded() })]

    #[test]
    fn the_invariants_hold_for_pieces_in_any_order(code in PIECES) {
        check(&code);
    }
}

#[test]
fn a_struct_with_no_name_renames_no_punctuation() {
    check("struct ;");
}
