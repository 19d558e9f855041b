//! The front door.

use alloc::vec::Vec;

use crate::iter::Cursor;
use crate::legacy::Parsed;
use crate::msgpack::{Context, top_level};
use crate::{
    Document, Error, Format, Header, Kernel, Kernels, Limits, Names, Note, Pipeline, Program, pal,
};

/// The metadata of one code object: all of its notes, of any format, as one.
///
/// Making it reads nothing. Each method makes one pass over the notes and reports the faults
/// that it meets. Results borrow the notes' bytes, not this value.
#[derive(Clone, Debug, Default)]
pub struct Metadata<'data> {
    notes: Vec<Note<'data>>,
    limits: Limits,
}

impl<'data> Metadata<'data> {
    /// Joins notes. A linker leaves one for each input object, so pass them all.
    pub fn new(notes: impl IntoIterator<Item = Note<'data>>) -> Self {
        Self { notes: notes.into_iter().collect(), limits: Limits::default() }
    }

    /// The metadata in one MessagePack payload.
    pub fn from_msgpack(payload: &'data [u8]) -> Self {
        Self::new([Note::new(Format::MessagePack, payload)])
    }

    /// Replaces the default limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The notes, in the order given.
    pub fn notes(&self) -> &[Note<'data>] {
        &self.notes
    }

    /// Every kernel and PAL hardware stage, in stored order.
    ///
    /// A kernel with a faulty value is an `Err`, and the next one follows. Damage that makes the
    /// rest of a note unreadable is an `Err` too, and the next note follows. The end of each note
    /// is checked, so a run without an `Err` has lost nothing.
    pub fn kernels(&self) -> Kernels<'data> {
        Kernels(Cursor::new(self.notes.clone(), self.limits))
    }

    /// The symbol and name of each of [`kernels`](Self::kernels), without typing the other fields.
    pub fn names(&self) -> Names<'data> {
        Names(Cursor::new(self.notes.clone(), self.limits))
    }

    /// The first kernel with this [`name`](Kernel::name).
    ///
    /// This is a linear search. For many look-ups, collect [`kernels`](Self::kernels) into a map.
    ///
    /// # Errors
    /// If the kernel is not found and a fault may have hidden it.
    pub fn kernel_by_name(&self, name: &str) -> Result<Option<Kernel<'data>>, Error> {
        self.find(|kernel| kernel.name == name)
    }

    /// The first kernel with this [`symbol`](Kernel::symbol), by linear search.
    ///
    /// # Errors
    /// If the kernel is not found and a fault may have hidden it.
    pub fn kernel_by_symbol(&self, symbol: &str) -> Result<Option<Kernel<'data>>, Error> {
        self.find(|kernel| kernel.symbol == symbol)
    }

    fn find(&self, wanted: impl Fn(&Kernel<'_>) -> bool) -> Result<Option<Kernel<'data>>, Error> {
        let mut fault = None;
        for kernel in self.kernels() {
            match kernel {
                Ok(kernel) if wanted(&kernel) => return Ok(Some(kernel)),
                Ok(_) => {}
                Err(error) => fault = fault.or(Some(error)),
            }
        }
        fault.map_or(Ok(None), Err)
    }

    /// The version, target, printf strings and unknown top-level keys.
    ///
    /// With several notes, the version and target are the first stated; the printf strings and
    /// unknown keys are those of all.
    ///
    /// # Errors
    /// If a note is malformed, or one of these values has the wrong type.
    pub fn header(&self) -> Result<Header<'data>, Error> {
        let headers = self.each_note(|note, context| match note.format() {
            Format::MessagePack => top_level::header(note.payload(), &context),
            _ => Parsed::new(note, &self.limits)?.header(),
        })?;
        Ok(Header::merge(headers))
    }

    /// The PAL pipelines, of which a compute code object has none.
    ///
    /// # Errors
    /// If a note is malformed, or a pipeline has a value of the wrong type.
    pub fn pipelines(&self) -> Result<Vec<Pipeline<'data>>, Error> {
        let lists = self.each_note(|note, context| match note.format() {
            Format::MessagePack => top_level::pipelines(note.payload(), context),
            Format::PalPairs => {
                pal::pipelines(&pal::pairs::pipelines(note.payload(), &self.limits)?)
            }
            _ => Ok(Vec::new()),
        })?;
        Ok(lists.into_iter().flatten().collect())
    }

    /// The header and every kernel, decoded in full: to print a summary, or to edit and write.
    ///
    /// # Errors
    /// The first fault anywhere.
    pub fn program(&self) -> Result<Program<'data>, Error> {
        let decode = |kernel: Result<Kernel<'data>, Error>| {
            let kernel = kernel?;
            Ok(Kernel { args: kernel.args.to_vec()?.into(), ..kernel })
        };
        let kernels = self.kernels().map(decode).collect::<Result<_, Error>>()?;
        Ok(Program { header: self.header()?, kernels })
    }

    /// Every key and value as stored, to print or serialize.
    ///
    /// # Errors
    /// If a note is malformed. Types are not checked, and printing the result cannot fail.
    pub fn document(&self) -> Result<Document<'data>, Error> {
        let documents = self.each_note(|note, _| match note.format() {
            Format::MessagePack => Document::from_msgpack(note.payload(), self.limits),
            _ => {
                Ok(Document::from_value(&Parsed::new(note, &self.limits)?.to_value(), self.limits))
            }
        })?;
        Document::merge(documents, self.limits)
    }

    fn each_note<T>(
        &self,
        read: impl Fn(&Note<'data>, Context) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let read = |(index, note)| {
            read(note, Context { limits: self.limits, note: index })
                .map_err(|error| error.in_note(index))
        };
        self.notes.iter().enumerate().map(read).collect()
    }
}

impl<'data> FromIterator<Note<'data>> for Metadata<'data> {
    fn from_iter<I: IntoIterator<Item = Note<'data>>>(notes: I) -> Self {
        Self::new(notes)
    }
}
