//! The `ip_discovery` tree that Linux shows under a GPU's PCI device.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use crate::table::{Listed, TableBuilder};
use crate::{BaseTable, DwordAddress, HwId, IpVersion, Origin};

/// Segment numbers are bytes.
const MAX_BASES: usize = 256;

/// What an `ip_discovery` tree holds.
///
/// A damaged instance does not hide the others: it is reported in `errors`, and its registers do
/// not resolve.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SysfsTree {
    /// The instances found.
    pub table: BaseTable,
    /// The first fault of each damaged instance.
    pub errors: Vec<SysfsError>,
}

impl SysfsTree {
    /// The files of an instance's folder that [`parse`](Self::parse) reads. Only the first is
    /// required.
    pub const FILE_NAMES: [&str; 8] = [
        "base_addr",
        "num_base_addresses",
        "hw_id",
        "num_instance",
        "major",
        "minor",
        "revision",
        "harvest",
    ];

    /// Reads the (path, text) pairs of one device's tree, in any order.
    ///
    /// Paths end in `<die>/<block>/<instance>/<file>`; what comes before does not matter, and other
    /// files are ignored. A block's folder is its hardware ID. The links that repeat it under a
    /// name count only where the numbered folder is missing.
    ///
    /// ```
    /// use amdgpu_regoffsets::{IpBlock, Processor, SysfsTree};
    ///
    /// let tree = SysfsTree::parse([
    ///     ("ip_discovery/die/0/11/0/base_addr", "0x00001260\n0x0000A000\n"),
    ///     ("ip_discovery/die/0/11/0/major", "11\n"),
    ///     ("ip_discovery/die/0/11/0/minor", "0\n"),
    ///     ("ip_discovery/die/0/11/0/revision", "2\n"),
    /// ])?;
    /// assert!(tree.errors.is_empty());
    /// assert_eq!(tree.table.base(IpBlock::Gc, 0, 1)?.0, 0xA000);
    /// assert_eq!(tree.table.processor(), Some(Processor::GFX1102));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// There is no instance's file among the pairs, or they come from more than one tree.
    pub fn parse<P: AsRef<str>, T: AsRef<str>>(
        files: impl IntoIterator<Item = (P, T)>,
    ) -> Result<Self, SysfsError> {
        let files: Vec<(P, T)> = files.into_iter().collect();
        let folders = group(files.iter().map(|(path, text)| (path.as_ref(), text.as_ref())))?;

        let mut errors = Vec::new();
        let mut instances = BTreeMap::new();
        // Numbered folders come first, so that they win over their links.
        let (numbered, links): (Vec<_>, Vec<_>) =
            folders.values().partition(|folder| !folder.is_link());
        for folder in numbered.iter().chain(&links) {
            match folder.identity() {
                Ok(identity) => _ = instances.entry(identity).or_insert(folder),
                Err(error) if numbered.is_empty() || !folder.is_link() => errors.push(error),
                // A link whose name is newer than this crate.
                Err(_) => {}
            }
        }

        let mut builder = TableBuilder::default();
        for ((die, hw_id, number), folder) in instances {
            let unread =
                Listed { hw_id, number, die, version: None, harvest_flag: None, readable: false };
            let (listed, bases) = folder.read(unread).unwrap_or_else(|error| {
                errors.push(error);
                (unread, Vec::new())
            });
            builder.push(listed, bases.into_iter());
        }
        Ok(Self { table: builder.finish(Origin::Sysfs), errors })
    }
}

/// The files of one instance.
struct Folder<'a> {
    /// With its closing separator.
    path: &'a str,
    die: &'a str,
    block: &'a str,
    instance: &'a str,
    texts: [Option<&'a str>; SysfsTree::FILE_NAMES.len()],
}

fn file_slot(name: &str) -> Option<usize> {
    SysfsTree::FILE_NAMES.iter().position(|&known| known == name)
}

fn group<'a>(
    files: impl Iterator<Item = (&'a str, &'a str)>,
) -> Result<BTreeMap<[&'a str; 3], Folder<'a>>, SysfsError> {
    let mut folders = BTreeMap::new();
    let mut first_root = None;
    for (path, text) in files {
        let mut parts = path.rsplitn(5, ['/', '\\']);
        let [Some(name), Some(instance), Some(block), Some(die), root] =
            core::array::from_fn(|_| parts.next())
        else {
            continue;
        };
        let Some(slot) = file_slot(name) else { continue };
        let folder = folders.entry([die, block, instance]).or_insert(Folder {
            path: &path[..path.len() - name.len()],
            die,
            block,
            instance,
            texts: Default::default(),
        });
        if *first_root.get_or_insert(root) != root
            || *folder.texts[slot].get_or_insert(text) != text
        {
            return Err(SysfsError { path: path.into(), kind: SysfsErrorKind::SecondTree });
        }
    }
    if folders.is_empty() {
        return Err(SysfsError { path: "ip_discovery".into(), kind: SysfsErrorKind::Empty });
    }
    Ok(folders)
}

/// Text without what an editor may have put around it.
fn clean(text: &str) -> &str {
    text.trim_start_matches('\u{FEFF}').trim()
}

fn hexadecimal(text: &str) -> Option<&str> {
    let digits = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))?;
    digits.bytes().all(|digit| digit.is_ascii_hexdigit()).then_some(digits)
}

impl Folder<'_> {
    fn is_link(&self) -> bool {
        self.block.starts_with(|first: char| first.is_ascii_alphabetic())
    }

    fn error(&self, file: &str, kind: SysfsErrorKind) -> SysfsError {
        SysfsError { path: [self.path, file].concat(), kind }
    }

    fn malformed(&self, file: &str, text: &str, expected: &'static str) -> SysfsError {
        self.error(
            file,
            SysfsErrorKind::Malformed { text: text.chars().take(40).collect(), expected },
        )
    }

    fn text(&self, file: &str) -> Option<&str> {
        self.texts[file_slot(file)?].map(clean)
    }

    fn number<N: core::str::FromStr>(
        &self,
        file: &str,
        expected: &'static str,
    ) -> Result<Option<N>, SysfsError> {
        let parse = |text: &str| text.parse().map_err(|_| self.malformed(file, text, expected));
        self.text(file).map(parse).transpose()
    }

    /// The die, hardware ID and instance number that the path gives.
    fn identity(&self) -> Result<(u16, HwId, u8), SysfsError> {
        let die = self.die.parse().map_err(|_| self.malformed("", self.die, "a die number"))?;
        let hw_id = (self.block.parse().ok().map(HwId))
            .or_else(|| HwId::from_name(self.block))
            .or_else(|| self.text("hw_id").filter(|_| self.is_link())?.parse().ok().map(HwId))
            .ok_or_else(|| self.malformed("", self.block, "a hardware ID"))?;
        let expected = "an instance number from 0 to 255";
        let number = self.instance.parse().map_err(|_| self.malformed("", self.instance, expected));
        Ok((die, hw_id, number?))
    }

    fn read(&self, unread: Listed) -> Result<(Listed, Vec<DwordAddress>), SysfsError> {
        let bases = self.bases()?;
        self.confirm("hw_id", unread.hw_id.0.into())?;
        self.confirm("num_instance", unread.number.into())?;
        self.confirm("num_base_addresses", bases.len())?;
        let (version, harvest_flag) = (self.version()?, self.harvest_flag()?);
        Ok((Listed { version, harvest_flag, readable: true, ..unread }, bases))
    }

    /// Checks a file that repeats what is already known.
    fn confirm(&self, file: &str, actual: usize) -> Result<(), SysfsError> {
        match self.number(file, "a decimal number")? {
            Some(stated) if stated != actual => {
                Err(self.error(file, SysfsErrorKind::Inconsistent { stated, actual }))
            }
            _ => Ok(()),
        }
    }

    fn bases(&self) -> Result<Vec<DwordAddress>, SysfsError> {
        const FILE: &str = "base_addr";
        let text = self.text(FILE).ok_or_else(|| self.error(FILE, SysfsErrorKind::Missing))?;
        if text.split_whitespace().nth(MAX_BASES).is_some() {
            return Err(self.error(FILE, SysfsErrorKind::TooManyBases));
        }
        // Insisting on all eight digits catches a copy that was cut short.
        let base = |word| {
            let digits = hexadecimal(word).filter(|digits| digits.len() == 8);
            let base = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
            base.map(DwordAddress).ok_or_else(|| self.malformed(FILE, word, "0x and 8 hex digits"))
        };
        text.split_whitespace().map(base).collect()
    }

    fn version(&self) -> Result<Option<IpVersion>, SysfsError> {
        const FILES: [&str; 3] = ["major", "minor", "revision"];
        if FILES.iter().all(|file| self.text(file).is_none()) {
            return Ok(None);
        }
        let [major, minor, revision] = FILES.map(|file| {
            let number = self.number(file, "a number from 0 to 255")?;
            number.ok_or_else(|| self.error(file, SysfsErrorKind::Missing))
        });
        Ok(Some(IpVersion::new(major?, minor?, revision?)))
    }

    fn harvest_flag(&self) -> Result<Option<bool>, SysfsError> {
        let Some(text) = self.text("harvest") else { return Ok(None) };
        let bits = hexadecimal(text).and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let bits = bits.ok_or_else(|| self.malformed("harvest", text, "0x and hex digits"))?;
        Ok(Some(bits != 0))
    }
}

/// A fault in an `ip_discovery` tree.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}: {kind}", .path.escape_debug())]
#[non_exhaustive]
pub struct SysfsError {
    /// The file or folder at fault, as the caller named it.
    pub path: String,
    /// What is wrong with it.
    pub kind: SysfsErrorKind,
}

/// The cause of a [`SysfsError`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SysfsErrorKind {
    /// No path is that of an instance's file.
    #[error("there are no files like die/0/11/0/base_addr")]
    Empty,
    /// The file lies under another root than those before it, or is given twice with other text.
    #[error("belongs to a second tree; give one device at a time")]
    SecondTree,
    /// A file that the instance needs is not there.
    #[error("is missing")]
    Missing,
    /// A value or a folder's name is not of the form that Linux writes.
    #[error("expected {expected}, found {text:?}")]
    Malformed {
        /// The start of the offending text.
        text: String,
        /// What belongs there.
        expected: &'static str,
    },
    /// A file contradicts its folder's name or the number of lines in `base_addr`.
    #[error("says {stated}, but the rest of the folder says {actual}")]
    Inconsistent {
        /// The number in the file.
        stated: usize,
        /// The number that the path or `base_addr` gives.
        actual: usize,
    },
    /// There are more bases than segment numbers.
    #[error("has more than {MAX_BASES} bases")]
    TooManyBases,
}
