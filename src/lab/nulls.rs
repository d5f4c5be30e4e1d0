//! Tells the 0 that ends a linked structure from the number 0.
//!
//! In `{ to = [3, { to = [4, 0] }] }` the 0 is a pointer, which on x86-64 is twice as wide as a
//! number. A lab's nodes show which of their fields are links.

use std::collections::BTreeSet;

use super::{Form, Value};

/// Each link that was seen: the length of its node, and its place there.
#[derive(Default)]
pub(super) struct Links(BTreeSet<(usize, usize)>);

impl Links {
    pub(super) fn learn(&mut self, value: &Value) {
        value.walk(&mut |node| {
            let Form::List(fields) = &node.form else {
                return;
            };
            for (index, field) in fields.iter().enumerate() {
                if let Form::To(next) = &field.form
                    && let Form::List(next) = &next.form
                    && next.len() == fields.len()
                    && may_be_link(&next[index])
                {
                    self.0.insert((fields.len(), index));
                }
            }
        });
    }

    pub(super) fn mark_nulls(&self, value: &mut Value) {
        value.walk_mut(&mut |value| match &mut value.form {
            Form::To(node) => self.mark_node(node),
            Form::List(fields) if fields.iter().any(|field| matches!(field.form, Form::To(_))) => {
                self.mark_node(value);
            }
            _ => {}
        });
    }

    fn mark_node(&self, node: &mut Value) {
        let Form::List(fields) = &mut node.form else {
            return;
        };
        let links = self.0.range((fields.len(), 0)..(fields.len() + 1, 0));
        if links.clone().all(|&(_, index)| may_be_link(&fields[index])) {
            for &(_, index) in links {
                if fields[index].form == Form::Number(0, None) {
                    fields[index].form = Form::Null;
                }
            }
        }
    }
}

fn may_be_link(field: &Value) -> bool {
    matches!(
        field.form,
        Form::To(_) | Form::Null | Form::Number(0, _) | Form::Any(_)
    )
}
