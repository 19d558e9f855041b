//! Which instructions touch memory, and how.

use super::intrinsics::AMDGCN;
use super::{Ir, Kind, SkipReason};
use crate::config::AddressTracing;
use crate::wire::{AddressOp, SystemPoint};

// LLVM's address spaces for AMDGPU.
const FLAT: u32 = 0;
const GLOBAL: u32 = 1;
pub(super) const LOCAL: u32 = 3;
const CONSTANT: u32 = 4;
const PRIVATE: u32 = 5;
const CONSTANT_32BIT: u32 = 6;
const BUFFER_FAT_POINTER: u32 = 7;

/// Vector-memory intrinsics for which the wire format has no address block.
const OPAQUE: &[(&str, Direction)] = &[
    ("global.load.", Direction::Load),
    ("flat.load.", Direction::Load),
    ("cluster.load.", Direction::Load),
    ("load.to.lds", Direction::Load),
    ("load.async.to.lds", Direction::Load),
    ("tensor.load.", Direction::Load),
    ("cooperative.atomic.load.", Direction::Load),
    ("image.load.", Direction::Load),
    ("image.msaa.load.", Direction::Load),
    ("image.sample.", Direction::Load),
    ("image.gather4.", Direction::Load),
    ("global.store.", Direction::Store),
    ("tensor.store.", Direction::Store),
    ("cooperative.atomic.store.", Direction::Store),
    ("image.store.", Direction::Store),
    ("global.atomic.", Direction::Atomic),
    ("flat.atomic.", Direction::Atomic),
    ("image.atomic.", Direction::Atomic),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Load,
    Store,
    Atomic,
}

/// Which operands make up an operation's addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operands {
    /// This one is the address.
    Address(u8),
    /// This one is a descriptor. `vindex` (if structured), `voffset` and `soffset` follow it.
    Buffer(u8),
    /// This one holds a 32-bit offset and, above it, a descriptor.
    FatPointer(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    Pointer {
        direction: Direction,
        operand: u8,
        space: u32,
    },
    Buffer {
        direction: Direction,
        descriptor: u8,
        structured: bool,
    },
    Permute(AddressOp),
    /// An operation on vector memory, LDS or both whose addresses cannot be traced.
    Opaque {
        vector: Option<Direction>,
        lds: bool,
    },
}

impl Access {
    pub(super) fn of<I: Ir>(ir: &I, at: I::Value, kind: Kind<'_>) -> Option<Self> {
        let space = |operand: u8| ir.address_space(ir.operand(at, operand.into())?);
        let (direction, operand) = match kind {
            Kind::Load => (Direction::Load, 0),
            Kind::Store => (Direction::Store, 1),
            Kind::Atomic => (Direction::Atomic, 0),
            Kind::Call(callee) if is_bulk(callee) => return Self::of_bulk(space(0), space(1)),
            Kind::Call(callee) => return Self::of_intrinsic(callee.strip_prefix(AMDGCN)?),
            _ => return None,
        };
        Some(Self::Pointer { direction, operand, space: space(operand)? })
    }

    fn of_bulk(to: Option<u32>, from: Option<u32>) -> Option<Self> {
        let sides = [(to, Direction::Store), (from, Direction::Load)];
        let vector = sides.into_iter().find(|(space, _)| space.is_some_and(is_vector_memory));
        let (vector, lds) = (vector.map(|side| side.1), [to, from].contains(&Some(LOCAL)));
        (vector.is_some() || lds).then_some(Self::Opaque { vector, lds })
    }

    fn of_intrinsic(name: &str) -> Option<Self> {
        match name.split_once('.')? {
            ("raw", rest) => Self::of_buffer(rest, false),
            ("struct", rest) => Self::of_buffer(rest, true),
            ("ds", "permute") => Some(Self::Permute(AddressOp::Permute)),
            ("ds", "bpermute" | "bpermute.fi.b32") => {
                Some(Self::Permute(AddressOp::BackwardPermute))
            }
            ("ds", rest) if rest.starts_with("read.") || rest.starts_with("load.") => {
                Some(Self::Opaque { vector: None, lds: true })
            }
            _ => {
                let &(_, direction) = OPAQUE.iter().find(|(prefix, _)| name.starts_with(prefix))?;
                Some(Self::Opaque { vector: Some(direction), lds: name.contains(".lds") })
            }
        }
    }

    fn of_buffer(name: &str, structured: bool) -> Option<Self> {
        let (_, operation) = name.split_once("buffer.")?;
        let (direction, descriptor) = match operation.split('.').next()? {
            "load" if operation.contains(".lds") => {
                return Some(Self::Opaque { vector: Some(Direction::Load), lds: true });
            }
            "load" => (Direction::Load, 0),
            "store" => (Direction::Store, 1),
            "atomic" if operation.starts_with("atomic.cmpswap") => (Direction::Atomic, 2),
            "atomic" => (Direction::Atomic, 1),
            _ => return None,
        };
        Some(Self::Buffer { direction, descriptor, structured })
    }

    /// The point that ends a run of such operations, if they belong in runs.
    pub(super) fn run_point(self) -> Result<Option<SystemPoint>, SkipReason> {
        let direction = match self {
            Self::Pointer { space: CONSTANT | CONSTANT_32BIT, .. } => {
                return Err(SkipReason::ConstantLoad);
            }
            Self::Pointer { direction, space, .. } => is_vector_memory(space).then_some(direction),
            Self::Buffer { direction, .. } => Some(direction),
            Self::Opaque { vector, .. } => vector,
            Self::Permute(_) => None,
        };
        Ok(direction.map(|direction| match direction {
            Direction::Load => SystemPoint::VmemLoad,
            Direction::Store | Direction::Atomic => SystemPoint::VmemStore,
        }))
    }

    /// The address block for this operation, if `wanted` asks for it.
    pub(super) fn block(
        self,
        wanted: AddressTracing,
    ) -> Result<Option<(AddressOp, Operands)>, SkipReason> {
        use AddressOp as A;
        const MEMORY: [A; 3] = [A::Load, A::Store, A::Atomic];
        const LDS: [A; 3] = [A::LdsLoad, A::LdsStore, A::LdsAtomic];
        const RAW: [A; 3] = [A::BufferLoad, A::BufferStore, A::BufferAtomic];
        const STRUCT: [A; 3] = [A::StructBufferLoad, A::StructBufferStore, A::StructBufferAtomic];

        let (family, direction, operands) = match self {
            Self::Permute(op) if wanted.lds => return Ok(Some((op, Operands::Address(0)))),
            Self::Pointer { direction, operand, space } => match space {
                LOCAL if wanted.lds => (LDS, direction, Operands::Address(operand)),
                LOCAL | PRIVATE => return Ok(None),
                _ if !wanted.memory => return Ok(None),
                FLAT | GLOBAL => (MEMORY, direction, Operands::Address(operand)),
                BUFFER_FAT_POINTER => (RAW, direction, Operands::FatPointer(operand)),
                CONSTANT | CONSTANT_32BIT => return Err(SkipReason::ConstantLoad),
                _ => return Err(SkipReason::UntraceableAccess),
            },
            Self::Buffer { direction, descriptor, structured } if wanted.memory => {
                (if structured { STRUCT } else { RAW }, direction, Operands::Buffer(descriptor))
            }
            Self::Opaque { vector, lds }
                if vector.is_some() && wanted.memory || lds && wanted.lds =>
            {
                return Err(SkipReason::UntraceableAccess);
            }
            _ => return Ok(None),
        };
        Ok(Some((family[direction as usize], operands)))
    }
}

fn is_bulk(callee: &str) -> bool {
    ["llvm.memcpy.", "llvm.memmove.", "llvm.memset."].iter().any(|name| callee.starts_with(name))
}

fn is_vector_memory(space: u32) -> bool {
    !matches!(space, LOCAL | PRIVATE | CONSTANT | CONSTANT_32BIT)
}
