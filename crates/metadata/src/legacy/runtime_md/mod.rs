//! Binary RuntimeMD, as a tree with the keys of its successor, runtime YAML.

pub(crate) mod keys;
mod revision;

use alloc::vec::Vec;
use core::mem::take;

use self::keys::{Record, Scope, Shape};
use self::revision::Evidence;
use crate::error::{ErrorKind, Result};
use crate::msgpack::reader::Reader;
use crate::tree::{Content, Entries, Node};
use crate::{Limits, RuntimeMdRevision, Value};

/// The languages, at the index of their numbers.
pub(crate) const LANGUAGES: [&str; 4] = ["OpenCL C", "HCC", "OpenMP", "OpenCL C++"];
/// What AMD's reader takes for "not stated".
pub(crate) const NO_LANGUAGE: u32 = 0xff;
pub(crate) const NO_LANGUAGE_VERSION: u32 = 0xffff;

pub(super) fn parse<'data>(
    payload: &'data [u8],
    in_elf_note: bool,
    limits: &Limits,
) -> Result<(Node<'data>, Option<RuntimeMdRevision>)> {
    let mut reader = Reader::new(payload);
    let mut stream = Stream::default();
    stream.evidence.late = in_elf_note;
    while let Some([key]) = reader.array() {
        let offset = reader.offset() - 1;
        let record = keys::RECORDS.get(usize::from(key));
        let record = record.ok_or_else(|| ErrorKind::UnknownRecord(key).at(offset))?;
        let content = value(record.shape, &mut reader)
            .ok_or_else(|| ErrorKind::Truncated { inside: record.name }.at(offset))?;
        stream
            .add(record, Node { offset, content })
            .map_err(|place| ErrorKind::MisplacedRecord { key, place }.at(offset))?;
        limits.check_values(stream.values, offset)?;
    }
    match &stream.kernel {
        Some(kernel) => Err(ErrorKind::Truncated { inside: "a kernel" }.at(kernel.offset)),
        None => Ok(stream.finish()),
    }
}

fn value<'data>(shape: Shape, reader: &mut Reader<'data>) -> Option<Content<'data>> {
    let offset = reader.offset();
    let mut integer = |size| {
        let bytes = reader.bytes(size)?.iter().rev();
        Some(bytes.fold(0, |number, &byte| number << 8 | u32::from(byte)))
    };
    let mut list = |count, size| {
        (0..count).map(|_| Some(Node::scalar(offset, integer(size)?))).collect::<Option<Vec<_>>>()
    };
    Some(match shape {
        Shape::Flag => Content::Scalar(true.into()),
        Shape::Integers(count) => Content::List(list(count, 4)?),
        Shape::Version => Content::List(list(2, 1)?.into_iter().rev().collect()),
        Shape::Integer(size) => Content::Scalar(integer(size)?.into()),
        Shape::String => {
            let length = integer(4)?;
            Content::Scalar(Value::from_string_bytes(reader.bytes(length as usize)?))
        }
    })
}

/// The program, a kernel or an argument, while its records are being read.
#[derive(Default)]
struct Open<'data> {
    offset: usize,
    entries: Entries<'data>,
    printf: Vec<Node<'data>>,
    children: Vec<Node<'data>>,
}

impl<'data> Open<'data> {
    fn close(mut self, children: Record) -> Node<'data> {
        for (record, items) in [(keys::PRINTF, self.printf), (children, self.children)] {
            if let Some(first) = items.first() {
                self.entries.push(Node::entry(record.name, first.offset, Content::List(items)));
            }
        }
        Node { offset: self.offset, content: Content::Map(self.entries) }
    }
}

#[derive(Default)]
struct Stream<'data> {
    program: Open<'data>,
    /// The latest value of each program record. A linker joins streams end to end, so they change.
    in_force: Entries<'data>,
    kernel: Option<Open<'data>>,
    argument: Option<Open<'data>>,
    evidence: Evidence,
    values: usize,
}

impl<'data> Stream<'data> {
    /// Takes one record, or says where it stands if it cannot stand there.
    fn add(
        &mut self,
        record: &Record,
        node: Node<'data>,
    ) -> core::result::Result<(), &'static str> {
        self.values += if record.key == keys::NULL.key { 0 } else { 2 };
        match record.scope {
            Scope::Program => {
                if position(&self.program.entries, record).is_none() {
                    set(&mut self.program.entries, record, node.clone());
                }
                set(&mut self.in_force, record, node);
            }
            Scope::Kernel => set(&mut self.kernel()?.entries, record, node),
            Scope::Argument => {
                set(
                    &mut self.argument.as_mut().ok_or("outside an argument")?.entries,
                    record,
                    node,
                );
            }
            Scope::Special if record.key == keys::PRINTF.key => {
                self.evidence.late = true;
                self.kernel.as_mut().unwrap_or(&mut self.program).printf.push(node);
            }
            Scope::Special => self.begin_or_end(record.key, node.offset)?,
        }
        Ok(())
    }

    fn begin_or_end(&mut self, key: u8, offset: usize) -> core::result::Result<(), &'static str> {
        if key == keys::ARG_END.key {
            let argument = self.argument.take().ok_or("outside an argument")?;
            self.evidence.weigh(&argument.entries);
            self.kernel()?.children.push(argument.close(keys::NULL));
        } else if key != keys::NULL.key && self.argument.is_some() {
            return Err("inside an argument");
        } else if key == keys::ARG_BEGIN.key {
            self.kernel()?;
            self.argument = Some(Open { offset, ..Open::default() });
        } else if key == keys::KERNEL_BEGIN.key {
            // Revision C gave each kernel with a language hidden arguments, which outweigh this.
            self.evidence.early |= position(&self.in_force, &keys::LANGUAGE).is_some();
            self.values += 3 * self.in_force.len();
            let kernel = Open { offset, entries: self.in_force.clone(), ..Open::default() };
            self.kernel.replace(kernel).map_or(Ok(()), |_| Err("inside a kernel"))?;
        } else if key == keys::KERNEL_END.key {
            let kernel = take(self.kernel()?).close(keys::ARG_BEGIN);
            self.program.children.push(kernel);
            self.kernel = None;
        }
        Ok(())
    }

    fn kernel(&mut self) -> core::result::Result<&mut Open<'data>, &'static str> {
        self.kernel.as_mut().ok_or("outside a kernel")
    }

    fn finish(self) -> (Node<'data>, Option<RuntimeMdRevision>) {
        let revision = self.evidence.verdict();
        let mut root = self.program.close(keys::KERNEL_BEGIN);
        if matches!(revision, Some(RuntimeMdRevision::A | RuntimeMdRevision::B)) {
            mark_early_kinds(&mut root);
        }
        (root, revision)
    }
}

fn position(entries: &Entries<'_>, record: &Record) -> Option<usize> {
    entries.iter().position(|(key, _)| key.as_str() == Some(record.name))
}

/// A repeated record replaces the earlier one, as in AMD's reader.
fn set<'data>(entries: &mut Entries<'data>, record: &Record, node: Node<'data>) {
    match position(entries, record) {
        Some(index) => entries[index].1 = node,
        None => entries.push(Node::entry(record.name, node.offset, node.content)),
    }
}

fn mark_early_kinds(node: &mut Node<'_>) {
    match &mut node.content {
        Content::List(items) => items.iter_mut().for_each(mark_early_kinds),
        Content::Map(entries) => {
            if let Some(index) = position(entries, &keys::KIND) {
                entries[index].0.content = Content::Scalar(keys::EARLY_KIND.into());
            }
            entries.iter_mut().for_each(|(_, value)| mark_early_kinds(value));
        }
        Content::Scalar(_) | Content::Plain(_) => {}
    }
}
