use asmgrade::diagnose::Kind;

use crate::common::assert_generated;

#[test]
fn the_page_of_kinds_is_current() {
    let row = |kind: &Kind| {
        format!(
            "| `{kind}` | {} | {} | {} |\n",
            kind.meaning(),
            kind.line_named(),
            kind.advice()
        )
    };
    let rows: String = Kind::ALL.iter().map(row).collect();
    assert_generated(
        "docs/students/kinds.md",
        &format!(
            "| Kind | What happened | The line it names | What to try |\n| --- | --- | --- | --- |\n{rows}"
        ),
    );
}
