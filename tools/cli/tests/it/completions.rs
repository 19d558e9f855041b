//! `gfxkit completions`.

use crate::support::gfxkit;

#[test]
fn each_shells_script_knows_the_subcommands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = gfxkit(["completions", shell]).clean().stdout;
        assert!(
            ["kernels", "fail-on", "dynamic-lds"].iter().all(|it| script.contains(it)),
            "{shell}"
        );
    }
}
