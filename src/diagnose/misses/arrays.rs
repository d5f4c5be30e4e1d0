//! Names the things that lie in memory, as a student knows them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::asm::LineKind;
use crate::diagnose::{Placed, Provenance, Scene, argument_name};
use crate::isa::Addressing;
use crate::machine::State;

/// Where an access began, and how many bytes it took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spot {
    pub address: u64,
    pub size: u64,
}

/// Memory that has one name. A test's linked nodes are one array, however far apart they lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ArrayId(usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Name {
    /// Its elements go by subscripts.
    Indexed(String),
    /// A label in the code.
    Code(String),
    /// Words for a sentence. Its elements go by their addresses.
    Phrase(String),
}

#[derive(Debug)]
pub(crate) struct Arrays {
    addressing: Addressing,
    names: Vec<Name>,
    ids: FxHashMap<Name, ArrayId>,
    /// In order of rank, so that a test's value wins over the area that it lies in. Each is in
    /// order of address.
    layers: [Vec<(Range<u64>, ArrayId)>; 3],
}

/// Farther from its start, an ISA may keep other things.
const MOST_HEAP: u64 = 256 << 20;
const UNNAMED: ArrayId = ArrayId(0);

impl Arrays {
    /// For a run that is about to start. `given` names more of the test's memory than the scene's values do.
    pub(crate) fn new(
        scene: &Scene<'_>,
        state: &State,
        given: impl IntoIterator<Item = (String, Range<u64>)>,
    ) -> Self {
        let mut arrays = Self {
            addressing: scene.abi.addressing,
            names: vec![Name::Phrase("memory with no label".to_owned())],
            ids: FxHashMap::default(),
            layers: Default::default(),
        };
        for Placed { name, range } in scene.values {
            arrays.add(0, name_of(name), range.clone());
        }
        for (name, range) in given {
            arrays.add(0, Name::Indexed(name), range);
        }
        arrays.add_labels(scene);
        let (low, high) = state.stack().bytes;
        arrays.add(2, Name::Phrase("the stack".to_owned()), low..high);
        let heap = state.world.heap_end;
        if heap > 0 {
            let end = heap + state.limits().memory.min(MOST_HEAP);
            arrays.add(2, Name::Phrase("the heap".to_owned()), heap..end);
        }
        for layer in &mut arrays.layers {
            layer.sort_by_key(|(range, _)| range.start);
        }
        arrays
    }

    /// Each label holds what lies up to the next one.
    fn add_labels(&mut self, scene: &Scene<'_>) {
        let image = scene.image;
        let mut starts: Vec<_> = image.labels().iter().map(|it| it.address).collect();
        starts.dedup();
        for (index, &start) in starts.iter().enumerate() {
            let (Some(segment), Some(label)) = (image.segment_at(start), image.label_at(start))
            else {
                continue;
            };
            let next = starts.get(index + 1).copied().unwrap_or(u64::MAX);
            let is_code = image
                .line_at(start)
                .is_some_and(|line| line.kind == LineKind::Instruction);
            let name = match is_code {
                true => Name::Code(label.name.clone()),
                false => Name::Indexed(label.name.clone()),
            };
            self.add(1, name, start..next.min(segment.end()));
        }
    }

    fn add(&mut self, layer: usize, name: Name, range: Range<u64>) {
        let id = *self.ids.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            ArrayId(self.names.len() - 1)
        });
        self.layers[layer].push((range, id));
    }

    /// The array that holds an address, and where that part of it starts.
    #[inline]
    fn find(&self, address: u64) -> Option<(ArrayId, u64)> {
        self.layers.iter().find_map(|layer| {
            let before = &layer[..layer.partition_point(|(range, _)| range.start <= address)];
            let (range, id) = before.last().filter(|(range, _)| address < range.end)?;
            Some((*id, range.start))
        })
    }

    #[inline]
    pub(crate) fn at(&self, address: u64) -> ArrayId {
        self.find(address).map_or(UNNAMED, |(id, _)| id)
    }

    /// Such as `A`, `arg1` or `the stack`.
    pub(crate) fn name(&self, id: ArrayId) -> &str {
        let (Name::Indexed(name) | Name::Code(name) | Name::Phrase(name)) = &self.names[id.0];
        name
    }

    /// Such as `A[3]`, counted in elements of the size of the access; `loop+8`; or an address.
    pub(crate) fn element(&self, Spot { address, size }: Spot) -> String {
        let (id, start) = self.find(address).unwrap_or((UNNAMED, 0));
        let offset = address - start;
        match &self.names[id.0] {
            Name::Phrase(_) => self.addressing.show(address),
            Name::Indexed(name) if size > 0 && offset.is_multiple_of(size) => {
                format!("{name}[{}]", offset / size)
            }
            Name::Indexed(name) | Name::Code(name) => match self.addressing.units(offset) {
                0 => name.clone(),
                units => format!("{name}+{units}"),
            },
        }
    }

    /// The first element of that array in the cache line that holds `spot`.
    pub(crate) fn first_in_line(&self, spot: Spot, line: u64) -> String {
        let start = self.find(spot.address).map_or(0, |(_, start)| start);
        let address = start.max(spot.address / line * line);
        self.element(Spot { address, ..spot })
    }
}

fn name_of(source: &Provenance) -> Name {
    match source {
        Provenance::Argument(index) => Name::Indexed(argument_name(*index)),
        Provenance::Node(outermost) => Name::Phrase(format!("the nodes of {outermost}")),
        other => Name::Phrase(other.to_string().replace('`', "")),
    }
}
