//! The GPUs to check against.

use std::path::Path;
use std::{env, fs, io};

use anyhow::{Context, ensure};
use gfxkit::TargetId;
use gfxkit::target::kfd_devices;

use crate::report::Report;

/// The second is where the first, a link, leads. A copied tree may have only that.
const NODES: [&str; 2] = ["class/kfd/kfd/topology/nodes", "devices/virtual/kfd/kfd/topology/nodes"];

/// The devices that were named, or else the machine's. Each comes once.
pub(super) fn choose(
    named: &[TargetId],
    sysfs: &Path,
    report: &Report,
) -> anyhow::Result<Vec<TargetId>> {
    let all = if named.is_empty() { of_machine(sysfs, report)? } else { named.to_vec() };
    let mut devices = Vec::new();
    for device in all {
        if devices.contains(&device) {
            continue;
        }
        if device.processor().info().is_none() {
            let processor = device.processor();
            report.note(format_args!(
                "{processor} is not a known processor, so no generic code counts for it"
            ));
        }
        devices.push(device);
    }
    Ok(devices)
}

fn of_machine(sysfs: &Path, report: &Report) -> anyhow::Result<Vec<TargetId>> {
    let folder = NODES.iter().map(|nodes| sysfs.join(nodes)).find(|folder| folder.exists());
    let folder = folder.unwrap_or_else(|| sysfs.join(NODES[0]));
    let nodes = read_nodes(&folder, report)
        .with_context(|| format!("{} cannot be read, so pass --device", folder.display()))?;
    let environment = env::vars_os().map(|(name, value)| {
        (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned())
    });
    let mut devices = Vec::new();
    for device in kfd_devices(nodes, environment) {
        match device {
            Ok(device) => {
                let notes: String = device.notes.iter().map(|note| format!("; {note}")).collect();
                let (target, node) = (device.target, device.node);
                report
                    .note(format_args!("checking for {target}, the GPU at KFD node {node}{notes}"));
                devices.push(target);
            }
            Err(error) => report.fault(folder.display(), error),
        }
    }
    ensure!(
        !devices.is_empty(),
        "no usable AMD GPU was found in {}; pass --device, such as --device gfx942",
        folder.display()
    );
    Ok(devices)
}

/// Each node's number, and the text of its properties.
fn read_nodes(folder: &Path, report: &Report) -> io::Result<Vec<(u32, String)>> {
    let entries = match folder.read_dir() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut nodes = Vec::new();
    for entry in entries {
        let entry = entry?;
        let Some(node) = entry.file_name().to_str().and_then(|name| name.parse().ok()) else {
            continue;
        };
        let path = entry.path().join("properties");
        match fs::read_to_string(&path) {
            Ok(text) => nodes.push((node, text)),
            // The driver hides a GPU that a container was not given in this way.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                report.note(format_args!("passed over KFD node {node}: {error}"));
            }
            Err(error) => report.fault(path.display(), error),
        }
    }
    Ok(nodes)
}
