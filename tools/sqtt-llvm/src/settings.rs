//! The pass's configuration and the plugin's own switches, from the environment and options.

use std::env;
use std::error::Error;

use sqtt_markers::config::{Config, Setting};

/// A setting of the plugin itself, which is on or off.
struct Switch {
    variable: &'static str,
    option: &'static str,
    help: &'static str,
}

const SUMMARY: Switch = Switch {
    variable: "SQTT_SUMMARY",
    option: "sqtt-marker-summary",
    help: "Print the settings in force, and what was marked and skipped",
};

const DEFER_TO_LINK: Switch = Switch {
    variable: "SQTT_DEFER_TO_LINK",
    option: "sqtt-marker-defer-to-link",
    help: "Leave the markers of a unit that is linked as bitcode for the linker to finish",
};

impl Switch {
    fn is_on(&self, pairs: &[(String, String)]) -> Result<bool, String> {
        let given = pairs.iter().rfind(|(name, value)| {
            (name == self.variable || name == self.option) && !value.trim().is_empty()
        });
        let Some((name, value)) = given else { return Ok(false) };
        match value.trim().to_ascii_lowercase().as_str() {
            "1" | "y" | "yes" | "true" | "on" => Ok(true),
            "0" | "n" | "no" | "false" | "off" => Ok(false),
            _ => Err(format!("{name} is {value:?}: expected on or off")),
        }
    }
}

/// The name and help of every compiler option.
pub(crate) fn options() -> impl Iterator<Item = (&'static str, &'static str)> {
    let of_pass = Setting::ALL.iter().map(|setting| (setting.option(), setting.help()));
    of_pass.chain([SUMMARY, DEFER_TO_LINK].map(|switch| (switch.option, switch.help)))
}

#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) config: Config,
    pub(crate) summary: bool,
    pub(crate) defer_to_link: bool,
}

impl Settings {
    /// Options, given as names and values, win over the environment.
    pub(crate) fn read(
        options: impl Iterator<Item = (String, String)>,
    ) -> Result<Self, Box<dyn Error>> {
        let variables = env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into(), value.to_string_lossy().into()));
        let mut pairs: Vec<_> = variables.chain(options).collect();
        let summary = SUMMARY.is_on(&pairs)?;
        let defer_to_link = DEFER_TO_LINK.is_on(&pairs)?;
        pairs.retain(|(name, _)| name != SUMMARY.option && name != DEFER_TO_LINK.option);
        Ok(Self { config: Config::from_pairs(pairs)?, summary, defer_to_link })
    }
}
