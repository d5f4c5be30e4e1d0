//! The path of a load or store on a machine that has a [`super::CacheModel`].

use crate::machine::bus::{Bus, transfer};
use crate::machine::memory::PAGE;
use crate::machine::{Mode, Reach, Stop, Width};

impl Bus {
    /// An access that is aligned if it has to be.
    #[inline(never)]
    pub(in crate::machine) fn access_modelled(
        &mut self,
        reach: Reach,
        width: Width,
        mode: Mode,
        stored: Option<u64>,
    ) -> Result<u64, Stop> {
        let Reach { address, size, .. } = reach;
        self.check(reach)?;
        let value = if address % PAGE + size <= PAGE {
            let at = self.memory.locate(address);
            transfer(&mut self.memory.bytes[at..], width, stored)
        } else {
            self.memory.locate(address);
            stored.inspect(|&value| self.memory.poke_number(address, size, value));
            self.memory.peek_number(address, size)
        };
        if let Some(model) = &mut self.model {
            model.access(reach, mode, &self.stack, &mut |_| {});
        }
        Ok(value)
    }
}
