//! The binary RuntimeMD writer.

use alloc::format;
use alloc::vec::Vec;
use core::fmt::Debug;

use super::WriteError;
use crate::legacy::argument::{LAST_NUMBERED_KIND, Layout};
use crate::legacy::runtime_md::keys::{self, Record, Shape};
use crate::legacy::runtime_md::{LANGUAGES, NO_LANGUAGE, NO_LANGUAGE_VERSION};
use crate::{AddressSpace, Argument, Kernel, LegacyFields, Printf, Program, ValueKind};

type Result<T> = core::result::Result<T, WriteError>;

impl Program<'_> {
    /// Writes binary RuntimeMD 1.0, revision C, for an `AMD` note of type 7 or the section
    /// [`Note::RUNTIME_SECTION`](crate::Note::RUNTIME_SECTION).
    ///
    /// What the format has no record for is left out: symbols, register counts, segment sizes and
    /// unknown keys. So is an argument's actual access, whose record AMD's reader refuses.
    /// A largest workgroup with no smallest gets 1 for that.
    ///
    /// # Errors
    /// If an argument lacks its kind, size or alignment, or has an offset that these do not lead
    /// to. If a language or kind is newer than the format. If a kind contradicts its qualifiers
    /// (a dynamic shared pointer that is not local, an image with no access, a global buffer that
    /// is local or a pipe), since readers would take the stream for an earlier revision.
    pub fn to_runtime_md(&self) -> core::result::Result<Vec<u8>, WriteError> {
        let mut out = Writer {
            // The version record: key, minor, major.
            bytes: alloc::vec![keys::VERSION.key, 0, 1],
            language: NO_LANGUAGE,
            language_version: NO_LANGUAGE_VERSION,
        };
        out.language(self.header.language.as_deref(), self.header.language_version)?;
        out.printf(&self.header.printf)?;
        for (index, kernel) in self.kernels.iter().enumerate() {
            out.kernel(kernel).map_err(|error| error.in_kernel(index))?;
        }
        Ok(out.bytes)
    }
}

struct Writer {
    bytes: Vec<u8>,
    /// What a kernel that began now would inherit.
    language: u32,
    language_version: u32,
}

impl Writer {
    fn flag(&mut self, record: Record, set: bool) {
        self.bytes.extend(set.then_some(record.key));
    }

    fn numbers<const N: usize>(&mut self, record: Record, numbers: Option<[u32; N]>) {
        let Some(numbers) = numbers else { return };
        let size = if let Shape::Integer(size) = record.shape { size } else { 4 };
        self.bytes.push(record.key);
        numbers.iter().for_each(|number| self.bytes.extend(&number.to_le_bytes()[..size]));
    }

    fn number(&mut self, record: Record, number: Option<u32>) {
        self.numbers(record, number.map(|number| [number]));
    }

    fn string(&mut self, record: Record, text: Option<impl AsRef<[u8]>>) -> Result<()> {
        let Some(bytes) = text.as_ref().map(AsRef::as_ref) else { return Ok(()) };
        let length = bytes.len().try_into().map_err(|_| refuse(record, format_args!("so long")))?;
        self.number(record, Some(length));
        self.bytes.extend(bytes);
        Ok(())
    }

    fn printf(&mut self, strings: &[Printf<'_>]) -> Result<()> {
        strings.iter().try_for_each(|string| self.string(keys::PRINTF, Some(string.as_bytes())))
    }

    fn language(&mut self, name: Option<&str>, version: Option<[u32; 2]>) -> Result<()> {
        let language = match name {
            Some(name) => (0..).zip(LANGUAGES).find(|&(_, known)| known == name).map(|(at, _)| at),
            None => Some(NO_LANGUAGE),
        };
        let language = language.ok_or_else(|| refuse(keys::LANGUAGE, name.unwrap_or_default()))?;
        let version = match version {
            Some([major @ 0..655, minor @ 0..10]) => 100 * major + 10 * minor,
            Some(other) => return Err(refuse(keys::LANGUAGE_VERSION, other)),
            None => NO_LANGUAGE_VERSION,
        };
        self.number(keys::LANGUAGE, (language != self.language).then_some(language));
        self.number(keys::LANGUAGE_VERSION, (version != self.language_version).then_some(version));
        (self.language, self.language_version) = (language, version);
        Ok(())
    }

    fn kernel(&mut self, kernel: &Kernel<'_>) -> Result<()> {
        self.language(kernel.language.as_deref(), kernel.language_version)?;
        self.flag(keys::KERNEL_BEGIN, true);
        self.string(keys::KERNEL_NAME, Some(&*kernel.name).filter(|name| !name.is_empty()))?;
        let mut layout = Layout::new();
        for (index, argument) in kernel.args.iter().enumerate() {
            self.argument(&argument?, &mut layout).map_err(|error| error.in_argument(index))?;
        }
        let none = LegacyFields::default();
        let legacy = kernel.legacy.as_deref().unwrap_or(&none);
        let flat_limits = match (legacy.min_flat_workgroup_size, kernel.max_flat_workgroup_size) {
            (Some(_), None) => return Err(missing(keys::FLAT_SIZE_LIMITS)),
            (min, max) => max.map(|max| [min.unwrap_or(1), max]),
        };
        self.numbers(keys::REQUIRED_SIZE, kernel.reqd_workgroup_size);
        self.numbers(keys::SIZE_HINT, kernel.workgroup_size_hint);
        self.string(keys::VEC_TYPE_HINT, kernel.vec_type_hint.as_deref())?;
        self.number(keys::KERNEL_INDEX, legacy.kernel_index);
        self.number(keys::MIN_WAVES, legacy.min_waves_per_simd);
        self.number(keys::MAX_WAVES, legacy.max_waves_per_simd);
        self.numbers(keys::FLAT_SIZE_LIMITS, flat_limits);
        self.numbers(keys::MAX_SIZE, legacy.max_workgroup_size);
        self.flag(keys::NO_PARTIAL_GROUPS, kernel.uniform_work_group_size == Some(true));
        self.printf(&legacy.printf)?;
        self.flag(keys::KERNEL_END, true);
        Ok(())
    }

    fn argument(&mut self, argument: &Argument<'_>, layout: &mut Layout) -> Result<()> {
        let kind = argument.value_kind.ok_or_else(|| missing(keys::KIND))?;
        let size = argument.size.ok_or_else(|| missing(keys::SIZE))?;
        let align = argument.align.ok_or_else(|| missing(keys::ALIGN))?;
        let derived = layout.place(None, argument);
        if let Some(offset) = argument.offset.filter(|&offset| Some(offset) != derived) {
            return Err(refuse(keys::ALIGN, format_args!("{align} with the offset {offset}")));
        }
        let local = argument.address_space == Some(AddressSpace::Local);
        let reads_back = match kind {
            ValueKind::ByValue | ValueKind::Sampler => !argument.is_pipe,
            ValueKind::GlobalBuffer => !local && !argument.is_pipe,
            ValueKind::DynamicSharedPointer => local,
            ValueKind::Image => argument.access.is_some(),
            _ if kind > LAST_NUMBERED_KIND => return Err(refuse(keys::KIND, kind.name())),
            _ => true,
        };
        if !reads_back {
            return Err(refuse(keys::KIND, format_args!("{kind} with these qualifiers")));
        }
        self.flag(keys::ARG_BEGIN, true);
        self.number(keys::SIZE, Some(size));
        self.number(keys::ALIGN, Some(align));
        self.number(keys::POINTEE_ALIGN, argument.pointee_align);
        self.string(keys::TYPE_NAME, argument.type_name.as_deref())?;
        self.string(keys::ARG_NAME, argument.name.as_deref())?;
        self.flag(keys::IS_CONST, argument.is_const);
        self.flag(keys::IS_RESTRICT, argument.is_restrict);
        self.flag(keys::IS_VOLATILE, argument.is_volatile);
        self.flag(keys::IS_PIPE, argument.is_pipe);
        self.number(keys::KIND, Some(kind as u32));
        self.number(keys::VALUE_TYPE, argument.value_type.map(|kind| kind as u32));
        self.number(keys::ACCESS, argument.access.map(|access| access as u32 + 1));
        self.number(keys::ADDRESS_SPACE, argument.address_space.map(|space| space as u32));
        self.flag(keys::ARG_END, true);
        Ok(())
    }
}

fn missing(record: Record) -> WriteError {
    WriteError::Missing { key: record.name }
}

fn refuse(record: Record, value: impl Debug) -> WriteError {
    WriteError::Unrepresentable { key: record.name, value: format!("{value:?}") }
}
