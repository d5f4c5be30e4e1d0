//! The conversions of `scanf`.

use super::Value;
use super::ctype::is_space;
use super::numerals::{self, Reader, Real};
use super::stream::Stream;
use super::template::{Length, Template};
use crate::isa::runtime::call::{Call, Outcome};
use crate::machine::{Favour, Width};

const WORK_PER_CONVERSION: u64 = 256;

pub(crate) enum Source {
    Stream(Stream),
    /// The address of a text that ends in a zero byte.
    Text(u64),
}

/// Reads from a stream or from a text in memory, a field at a time.
pub(crate) struct Scanner<'c, 'a, 'm> {
    call: &'c mut Call<'a, 'm>,
    source: Source,
    taken: u64,
    /// The count of bytes taken at which the present field ends.
    field_end: u64,
    ran_out: bool,
}

impl Reader for Scanner<'_, '_, '_> {
    fn take_if(&mut self, wanted: &dyn Fn(u8) -> bool) -> Outcome<Option<u8>> {
        if self.taken == self.field_end || self.ran_out {
            return Ok(None);
        }
        let byte = match self.source {
            Source::Stream(stream) => stream.get(self.call)?,
            Source::Text(start) => {
                Some(self.call.byte_at(start + self.taken)?).filter(|&byte| byte != 0)
            }
        };
        match (byte, &self.source) {
            (None, _) => self.ran_out = true,
            (Some(byte), _) if wanted(byte) => {
                self.taken += 1;
                return Ok(Some(byte));
            }
            (Some(byte), Source::Stream(stream)) => stream.unget(self.call, byte),
            (Some(_), Source::Text(_)) => {}
        }
        Ok(None)
    }

    fn taken(&self) -> u64 {
        self.taken
    }
}

enum Field {
    Integer(u64),
    Real(Real),
    Bytes(Vec<u8>),
}

impl<'c, 'a, 'm> Scanner<'c, 'a, 'm> {
    pub(crate) fn new(call: &'c mut Call<'a, 'm>, source: Source) -> Self {
        Self {
            call,
            source,
            taken: 0,
            field_end: u64::MAX,
            ran_out: false,
        }
    }

    /// Follows a format, storing through the call's remaining arguments.
    pub(crate) fn scan(mut self, format: &[u8]) -> Outcome<Value> {
        let mut template = Template::new(format);
        let mut stored = 0;
        while let Some(byte) = template.next() {
            self.field_end = u64::MAX;
            let matched = match byte {
                _ if is_space(byte) => self.skip_space().map(|()| true)?,
                b'%' => self.convert(&mut template, &mut stored)?,
                _ => self.take_if(&|next| next == byte)?.is_some(),
            };
            if !matched {
                return Ok(Value::int(if self.ran_out && stored == 0 {
                    -1
                } else {
                    stored
                }));
            }
        }
        Ok(Value::int(stored))
    }

    fn convert(&mut self, template: &mut Template, stored: &mut i64) -> Outcome<bool> {
        let discard = template.eat(b'*');
        let width = template.number().filter(|&width| width != 0);
        let length = template.length();
        let Some(conversion) = template.next() else {
            return Ok(false);
        };
        if !matches!(conversion, b'c' | b'[' | b'n') {
            self.skip_space()?;
        }
        if conversion == b'%' {
            return self.take_letter(b'%');
        }
        let is_text = matches!(conversion, b's' | b'[') || conversion == b'c' && width > Some(1);
        if let Source::Text(_) = self.source {
            self.call.guest.work(WORK_PER_CONVERSION)?;
            if is_text {
                self.call.guest.favour(Favour::Text);
            }
        }
        let start = self.taken;
        let width = width.unwrap_or(if conversion == b'c' { 1 } else { usize::MAX });
        self.field_end = start.saturating_add(width as u64);
        let Some(field) = self.field(conversion, length, template)? else {
            // Input that ends within a field fails to match; it is no end of file.
            self.ran_out &= self.taken == start;
            return Ok(false);
        };
        if !discard {
            let length = if conversion == b'p' {
                Length::Long
            } else {
                length
            };
            self.store(field, length)?;
            *stored += i64::from(conversion != b'n');
        }
        Ok(true)
    }

    fn field(
        &mut self,
        conversion: u8,
        length: Length,
        template: &mut Template,
    ) -> Outcome<Option<Field>> {
        let size = length.integer_size(self.call.word).max(self.call.word);
        match conversion {
            b'd' => self.integer(10, size, true),
            b'i' => self.integer(0, size, true),
            b'u' => self.integer(10, size, false),
            b'o' => self.integer(8, size, false),
            b'x' | b'X' | b'p' => self.integer(16, size, false),
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
                Ok(numerals::real(self)?.map(|parsed| Field::Real(parsed.value)))
            }
            b'c' => self.bytes(&|_| true, b""),
            b's' => self.bytes(&|byte| !is_space(byte), b"\0"),
            b'[' => {
                let set = byte_set(template);
                self.bytes(&|byte| set[usize::from(byte)], b"\0")
            }
            b'n' => Ok(Some(Field::Integer(self.taken))),
            _ => Ok(None),
        }
    }

    fn integer(&mut self, base: u32, size: Width, signed: bool) -> Outcome<Option<Field>> {
        let fitted = numerals::integer(self, base)?.map(|parsed| parsed.value.fit(size, signed));
        Ok(fitted.map(|value| Field::Integer(value.unwrap_or_else(|nearest| nearest))))
    }

    fn bytes(&mut self, wanted: &dyn Fn(u8) -> bool, ending: &[u8]) -> Outcome<Option<Field>> {
        let mut bytes = Vec::new();
        if let Source::Text(start) = self.source {
            let (start, most) = (start + self.taken, self.field_end - self.taken);
            let guest = &mut *self.call.guest;
            let end = guest.find(start, most, |byte| byte == 0 || !wanted(byte))?;
            let length = end.map_or(most, |(end, _)| end - start);
            bytes = guest.state().memory().peek_bytes(start, length);
            self.taken += length;
        }
        while let Some(byte) = self.take_if(wanted)? {
            bytes.push(byte);
        }
        let is_found = !bytes.is_empty();
        bytes.extend(ending);
        Ok(is_found.then_some(Field::Bytes(bytes)))
    }

    fn store(&mut self, field: Field, length: Length) -> Outcome<()> {
        let call = &mut *self.call;
        let (address, word) = (call.pointer()?, call.word);
        match (field, length) {
            (Field::Integer(value), _) => call.store(address, length.integer_size(word), value),
            (Field::Bytes(bytes), _) => call.guest.write(address, &bytes),
            (Field::Real(real), Length::Long) => {
                call.store(address, Width::W64, real.double.to_bits())
            }
            (Field::Real(real), Length::Longest) => call.store_long_double(address, real.double),
            (Field::Real(real), _) => call.store(address, Width::W32, real.single.to_bits().into()),
        }
    }
}

/// Reads what follows `%[`, to its closing bracket.
fn byte_set(template: &mut Template) -> [bool; 256] {
    let negated = template.eat(b'^');
    let mut set = [negated; 256];
    let mut previous = None;
    while let Some(byte) = template
        .next()
        .filter(|&byte| byte != b']' || previous.is_none())
    {
        match (previous, byte, template.rest().first()) {
            (Some(low), b'-', Some(&high)) if high != b']' && low <= high => {
                set[usize::from(low)..=usize::from(high)].fill(!negated);
            }
            _ => set[usize::from(byte)] = !negated,
        }
        previous = Some(byte);
    }
    set
}
