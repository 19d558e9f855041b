//! Settings to and from text.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::num::NonZeroU32;

use super::{
    AddressTracing, Boundary, Config, ConfigError, CostWeights, GuardForm, MemoryRuns, Setting,
    Threshold,
};
use crate::wire::{ClockLayout, MarkerId};

impl Config {
    /// Reads settings from name and value pairs, such as those of `std::env::vars()`.
    ///
    /// A name is a [variable](Setting::variable) or an [option](Setting::option). Of two pairs for
    /// one setting the later wins, so put options after the environment. An empty value counts as
    /// unset. Case and surrounding spaces do not matter in values. Names that do not resemble a
    /// setting are ignored, as other tools have `SQTT_*` variables too.
    ///
    /// # Errors
    /// On a misspelt name, a value with the wrong syntax, or settings that conflict.
    pub fn from_pairs<N: AsRef<str>, V: AsRef<str>>(
        pairs: impl IntoIterator<Item = (N, V)>,
    ) -> Result<Self, ConfigError> {
        let mut given = BTreeMap::new();
        for (name, value) in pairs.into_iter().filter(|pair| !pair.1.as_ref().trim().is_empty()) {
            if let Some(setting) = Setting::from_name(name.as_ref()) {
                given.insert(setting, (name, value));
            } else if let Some(nearest) = misspelling_of(name.as_ref()) {
                let (name, value) = (name.as_ref().into(), value.as_ref().into());
                return Err(ConfigError::UnknownSetting { name, value, nearest });
            }
        }
        let mut draft =
            Draft { config: Self::default(), bits: 0, shift: ClockLayout::DEFAULT_SHIFT };
        for (setting, (name, value)) in given {
            let (name, value) = (name.as_ref(), value.as_ref());
            draft
                .set(setting, &value.trim().to_ascii_lowercase())
                .ok_or_else(|| ConfigError::bad_value(setting, name, value))?;
        }
        let Draft { mut config, bits, shift } = draft;
        if bits > 0 {
            config.clock = Some(ClockLayout::new(bits, shift).map_err(ConfigError::Clock)?);
        }
        config.validate()?;
        Ok(config)
    }

    /// The value of one setting, in the form that [`from_pairs`](Self::from_pairs) reads.
    pub fn value(&self, setting: Setting) -> String {
        match setting {
            Setting::InstrumentFunctions => match self.functions {
                Some(Threshold::Instructions(size)) => size.to_string(),
                Some(Threshold::Cost(size)) => format!("cost:{size}"),
                None => "off".into(),
            },
            Setting::CostWeights => match self.cost_weights {
                CostWeights::Revised => "revised".into(),
                CostWeights::Amd => "amd".into(),
            },
            Setting::InstrumentBarriers => if self.barriers { "on" } else { "off" }.into(),
            Setting::InstrumentMemory => match self.memory {
                Some(MemoryRuns { max_ops, max_gap }) => format!("{max_ops}:{max_gap}"),
                None => "off".into(),
            },
            Setting::TraceAddresses => match (self.addresses.memory, self.addresses.lds) {
                (true, true) => "memory,lds".into(),
                (true, false) => "memory".into(),
                (false, true) => "lds".into(),
                (false, false) => "off".into(),
            },
            Setting::MemBarrier => match self.boundary {
                Boundary::None => "none".into(),
                Boundary::Asm => "asm".into(),
                Boundary::Fence => "fence".into(),
            },
            Setting::ScopeWave => format!("{:#x}", self.scope.wave),
            Setting::ScopeSimd => format!("{:#x}", self.scope.simd),
            Setting::ScopeCu => format!("{:#x}", self.scope.cu),
            Setting::ScopeWorkgroup => format!("{:#x}", self.scope.workgroup),
            Setting::Guard => match self.guard {
                GuardForm::Asm => "asm".into(),
                GuardForm::Branch => "branch".into(),
            },
            Setting::ShaderClockBits => self.clock.map_or(0, ClockLayout::bits).to_string(),
            Setting::ShaderClockShift => {
                self.clock.map_or(ClockLayout::DEFAULT_SHIFT, ClockLayout::shift).to_string()
            }
            Setting::FirstId => self.first_id.map_or("auto".into(), |id| id.to_string()),
        }
    }
}

impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, &setting) in Setting::ALL.iter().enumerate() {
            let space = if index == 0 { "" } else { " " };
            write!(f, "{space}{}={}", setting.variable(), self.value(setting))?;
        }
        Ok(())
    }
}

/// A configuration whose two clock settings have not been joined yet.
struct Draft {
    config: Config,
    bits: u32,
    shift: u32,
}

impl Draft {
    /// Sets a setting that still has its default. `None` if `text` has the wrong syntax.
    fn set(&mut self, setting: Setting, text: &str) -> Option<()> {
        let config = &mut self.config;
        match (setting, text) {
            (
                Setting::InstrumentFunctions | Setting::InstrumentMemory | Setting::TraceAddresses,
                "0" | "off" | "none",
            ) => {}
            (Setting::InstrumentFunctions, _) => {
                config.functions = match text.strip_prefix("cost:") {
                    Some(size) => NonZeroU32::new(decimal(size)?).map(|n| Threshold::Cost(n.get())),
                    None => {
                        NonZeroU32::new(decimal(text)?).map(|n| Threshold::Instructions(n.get()))
                    }
                }
            }
            (Setting::CostWeights, "revised") => config.cost_weights = CostWeights::Revised,
            (Setting::CostWeights, "amd") => config.cost_weights = CostWeights::Amd,
            (Setting::InstrumentBarriers, "1" | "y" | "yes" | "true" | "on") => {
                config.barriers = true;
            }
            (Setting::InstrumentBarriers, "0" | "n" | "no" | "false" | "off") => {}
            (Setting::InstrumentMemory, _) => {
                let (ops, gap) = text.split_once(':')?;
                let max_ops = NonZeroU32::new(decimal(ops)?)?;
                config.memory = Some(MemoryRuns { max_ops, max_gap: decimal(gap)? });
            }
            (Setting::TraceAddresses, _) => config.addresses = address_list(text)?,
            (Setting::MemBarrier, "0" | "none" | "off") => config.boundary = Boundary::None,
            (Setting::MemBarrier, "1" | "asm" | "compiler" | "clobber") => {
                config.boundary = Boundary::Asm;
            }
            (Setting::MemBarrier, "2" | "fence" | "on" | "hw") => config.boundary = Boundary::Fence,
            (Setting::ScopeWave, _) => config.scope.wave = mask(text)?,
            (Setting::ScopeSimd, _) => config.scope.simd = mask(text)?,
            (Setting::ScopeCu, _) => config.scope.cu = mask(text)?,
            (Setting::ScopeWorkgroup, _) => config.scope.workgroup = mask(text)?,
            (Setting::Guard, "asm") => config.guard = GuardForm::Asm,
            (Setting::Guard, "branch") => config.guard = GuardForm::Branch,
            (Setting::ShaderClockBits, _) => {
                self.bits = decimal(text).filter(|&bits| bits <= ClockLayout::MAX_BITS)?;
            }
            (Setting::ShaderClockShift, _) => {
                self.shift = decimal(text).filter(|&shift| shift < u32::BITS)?;
            }
            (Setting::FirstId, "auto") => {}
            (Setting::FirstId, _) => {
                config.first_id = Some(MarkerId::new(decimal(text).filter(|&id| id > 0)?)?);
            }
            (
                Setting::CostWeights
                | Setting::InstrumentBarriers
                | Setting::MemBarrier
                | Setting::Guard,
                _,
            ) => {
                return None;
            }
        }
        Some(())
    }
}

fn decimal(text: &str) -> Option<u32> {
    text.trim().parse().ok()
}

/// C's `strtoul` with base 0, as in AMD's pass, but nothing is truncated.
fn mask(text: &str) -> Option<u32> {
    match text.strip_prefix("0x") {
        _ if text == "-1" => Some(u32::MAX),
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None if text.starts_with('0') => u32::from_str_radix(text, 8).ok(),
        None => decimal(text),
    }
}

fn address_list(text: &str) -> Option<AddressTracing> {
    text.split(',').try_fold(AddressTracing::default(), |tracing, item| match item.trim() {
        "memory" => Some(AddressTracing { memory: true, ..tracing }),
        "lds" => Some(AddressTracing { lds: true, ..tracing }),
        _ => None,
    })
}

/// The variable or option that an unknown name was probably meant to be.
fn misspelling_of(name: &str) -> Option<&'static str> {
    const FAMILIES: [&str; 4] =
        ["SQTT_INSTRUMENT", "SQTT_SCOPE", "SQTT_SHADER_CLOCK", "SQTT_TRACE_ADDR"];
    let name = name.trim_start_matches('-');
    let is_option = name.starts_with("sqtt-marker-");
    let name = if is_option { name.into() } else { name.trim().to_ascii_uppercase() };
    if !is_option && !name.starts_with("SQ") {
        return None;
    }
    let spelling = if is_option { Setting::option } else { Setting::variable };
    let spellings = Setting::ALL.iter().map(|&setting| spelling(setting));
    let (distance, nearest) = spellings.map(|known| (edit_distance(&name, known), known)).min()?;
    let in_family = FAMILIES.iter().any(|family| name.starts_with(family));
    (is_option || in_family || distance <= 2).then_some(nearest)
}

fn edit_distance(a: &str, b: &str) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for left in a.bytes() {
        let mut diagonal = row[0];
        row[0] += 1;
        for (column, right) in b.bytes().enumerate() {
            let replaced = diagonal + usize::from(left != right);
            diagonal = row[column + 1];
            row[column + 1] = replaced.min(diagonal + 1).min(row[column] + 1);
        }
    }
    row[b.len()]
}
