//! Descriptors. The first three behave as one terminal does: each can be read, a line at a time,
//! and each can be written.

use std::io::SeekFrom;

use super::{Answer, Errno};
use crate::isa::runtime::call::{Call, Outcome};
use crate::machine::{FaultKind, Favour, OpenMode, Width};

pub(crate) mod open_flags {
    pub(crate) const WRITE_ONLY: u64 = 1;
    pub(crate) const READ_WRITE: u64 = 2;
    pub(crate) const CREATE: u64 = 0o100;
    pub(crate) const EXCLUSIVE: u64 = 0o200;
    pub(crate) const TRUNCATE: u64 = 0o1000;
    pub(crate) const APPEND: u64 = 0o2000;
}

pub(crate) const LAST_STANDARD: u64 = 2;
const MOST_VECTOR_PARTS: u64 = 1024;

const WORK_PER_READ: u64 = 16;

impl Call<'_, '_> {
    pub(crate) fn read_file(
        &mut self,
        descriptor: u64,
        most: u64,
    ) -> Outcome<Result<Vec<u8>, Errno>> {
        let bytes = match descriptor {
            ..=LAST_STANDARD => Some(self.guest.read_line(most)),
            _ => self.guest.read_file(descriptor, most),
        };
        self.guest
            .work(WORK_PER_READ + bytes.as_ref().map_or(0, Vec::len) as u64)?;
        Ok(bytes.ok_or(Errno::BadDescriptor))
    }

    /// As [`Self::read_file`] of one byte.
    pub(crate) fn read_byte(&mut self, descriptor: u64) -> Outcome<Result<Option<u8>, Errno>> {
        if descriptor > LAST_STANDARD {
            return Ok(self.read_file(descriptor, 1)?.map(|mut bytes| bytes.pop()));
        }
        let byte = self.guest.take_line(1).first().copied();
        self.guest.work(WORK_PER_READ + u64::from(byte.is_some()))?;
        Ok(Ok(byte))
    }

    pub(crate) fn write_file(&mut self, descriptor: u64, bytes: &[u8]) -> Answer {
        let written = self.guest.write_to(descriptor.max(1), bytes)?;
        Ok(if written {
            Ok(bytes.len() as u64)
        } else {
            Err(Errno::BadDescriptor)
        })
    }

    /// Like [`Self::read_file`], but it stops at the end of a line.
    pub(crate) fn read_file_line(
        &mut self,
        descriptor: u64,
        most: u64,
    ) -> Outcome<Result<Vec<u8>, Errno>> {
        let files = &self.guest.state().world.files;
        let length = files.position(descriptor).and_then(|(name, position)| {
            let rest = files.get(name)?.get(position as usize..)?;
            memchr::memchr(b'\n', &rest[..most.min(rest.len() as u64) as usize])
        });
        self.read_file(descriptor, length.map_or(most, |length| length as u64 + 1))
    }

    pub(crate) fn open_file(&mut self, name: &str, flags: u64) -> Result<u64, Errno> {
        use open_flags::{APPEND, CREATE, EXCLUSIVE, READ_WRITE, TRUNCATE, WRITE_ONLY};
        let has = |flag| flags & flag != 0;
        if has(CREATE) && has(EXCLUSIVE) && self.guest.world().files.get(name).is_some() {
            self.guest.recall(name);
            return Err(Errno::Exists);
        }
        let mode = OpenMode {
            read: !has(WRITE_ONLY),
            write: has(WRITE_ONLY | READ_WRITE),
            create: has(CREATE),
            truncate: has(TRUNCATE),
            append: has(APPEND),
        };
        self.guest.open(name, mode).ok_or(Errno::NoFile)
    }

    pub(super) fn content_of(&self, descriptor: u64) -> Option<&[u8]> {
        let files = &self.guest.state().world.files;
        files
            .position(descriptor)
            .and_then(|(name, _)| files.get(name))
    }

    pub(crate) fn close_file(&mut self, descriptor: u64) -> Result<u64, Errno> {
        let closed = descriptor <= LAST_STANDARD || self.guest.close(descriptor).is_some();
        if closed {
            Ok(0)
        } else {
            Err(Errno::BadDescriptor)
        }
    }

    pub(crate) fn seek_file(
        &mut self,
        descriptor: u64,
        offset: i64,
        whence: u64,
    ) -> Result<u64, Errno> {
        if descriptor <= LAST_STANDARD {
            return Err(Errno::CannotSeek);
        }
        if whence != 0 && self.guest.state().output.errands.done(Favour::Count) > 0 {
            self.guest.recall_open(descriptor);
        }
        let files = &mut self.guest.world().files;
        files.position(descriptor).ok_or(Errno::BadDescriptor)?;
        let to = match whence {
            0 => SeekFrom::Start(offset as u64),
            1 => SeekFrom::Current(offset),
            2 => SeekFrom::End(offset),
            _ => return Err(Errno::Invalid),
        };
        files.seek(descriptor, to).ok_or(Errno::Invalid)
    }

    /// Linux fails a call that is given a bad buffer, and the program goes on; so this is a note.
    pub(super) fn check_buffer(
        &mut self,
        address: u64,
        size: u64,
        write: bool,
    ) -> Result<(), Errno> {
        if self.is_usable(address, size, write) {
            return Ok(());
        }
        let (name, verb) = (self.name, if write { "write" } else { "read" });
        let message = || {
            format!(
                "the `{name}` call failed: it cannot {verb} {size} byte(s) at address {address:#x}"
            )
        };
        let help = if self.word < Width::W64 && self.guest.state().stack().start > u32::MAX.into() {
            "`int 0x80` cuts addresses to 32 bits, so it cannot reach the stack: use `syscall`"
        } else {
            "pass the buffer's address, not its contents, and a length that fits it"
        };
        self.guest.note(FaultKind::BadAddress, message, help);
        Err(Errno::BadAddress)
    }

    /// Fills a buffer of the program's, and answers with the count of bytes.
    pub(super) fn deliver(&mut self, address: u64, bytes: &[u8]) -> Answer {
        let size = bytes.len() as u64;
        match self.check_buffer(address, size, true) {
            Ok(()) => self.guest.write(address, bytes).map(|()| Ok(size)),
            Err(error) => Ok(Err(error)),
        }
    }

    fn send(&mut self, descriptor: u64, address: u64, size: u64) -> Answer {
        if let Err(error) = self.check_buffer(address, size, false) {
            return Ok(Err(error));
        }
        let bytes = self.guest.read(address, size)?;
        self.write_file(descriptor, &bytes)
    }
}

pub(crate) fn read(call: &mut Call) -> Answer {
    let (descriptor, [address, most]) = (call.integer(Width::W32)?, call.pointers()?);
    match call.read_file(descriptor, most)? {
        Ok(bytes) => call.deliver(address, &bytes),
        Err(error) => Ok(Err(error)),
    }
}

pub(crate) fn write(call: &mut Call) -> Answer {
    let (descriptor, [address, size]) = (call.integer(Width::W32)?, call.pointers()?);
    call.send(descriptor, address, size)
}

pub(crate) fn write_vector(call: &mut Call) -> Answer {
    let (descriptor, parts, count) = (
        call.integer(Width::W32)?,
        call.pointer()?,
        call.integer(Width::W32)?,
    );
    if count > MOST_VECTOR_PARTS {
        return Ok(Err(Errno::Invalid));
    }
    let (word, mut total) = (call.word, 0);
    for part in (0..count).map(|index| parts + 2 * word.bytes() * index) {
        let (address, size) = (
            call.load(part, word)?,
            call.load(part + word.bytes(), word)?,
        );
        match call.send(descriptor, address, size)? {
            Ok(written) => total += written,
            failed => return Ok(failed),
        }
    }
    Ok(Ok(total))
}

pub(crate) fn close(call: &mut Call) -> Answer {
    let descriptor = call.integer(Width::W32)?;
    Ok(call.close_file(descriptor))
}

pub(crate) fn seek(call: &mut Call) -> Answer {
    let (descriptor, offset, whence) = (
        call.integer(Width::W32)?,
        call.offset()?,
        call.integer(Width::W32)?,
    );
    Ok(call.seek_file(descriptor, offset, whence))
}
