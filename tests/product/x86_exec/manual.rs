//! The manual's lists are those of the code.

use asmgrade::isa::runtime::{library, linux};

use crate::common::assert_generated;

#[test]
fn the_calls_are_listed() {
    let mut page = String::from(
        "| System call | `syscall` | `int 0x80` | `ecall` |\n| --- | --- | --- | --- |\n",
    );
    for service in linux::SERVICES {
        let [wide, narrow, generic] = service
            .numbers
            .map(|number| number.map_or(String::new(), |n| n.to_string()));
        page += &format!("| `{}` | {wide} | {narrow} | {generic} |\n", service.name);
    }
    page += "\n| C library | Functions |\n| --- | --- |\n";
    for (group, names) in library::offered() {
        page += &format!("| {group} | `{}` |\n", names.join("` `"));
    }
    assert_generated("docs/isas/runtime.md", &page);
}
