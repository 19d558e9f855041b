use std::collections::BTreeSet;

use amdgpu_codeobj::host::HostFile;
use gfxkit_test_support::{corpus, expected_counts};

#[test]
#[ignore = "needs the corpus"]
fn published_libraries_are_resolved_in_full() {
    for row in expected_counts() {
        let name = &row["file"];
        let bytes = corpus(name);
        let file = HostFile::parse(&bytes).unwrap();
        assert_eq!(file.wrappers().unwrap().len().to_string(), row["bundles"], "{name}");

        let all = file.registrations().unwrap();
        assert_eq!(all.unresolved, [], "{name}");
        assert!(!all.found.is_empty(), "{name}");
        assert!(all.found.iter().all(|r| r.stub.is_some() && r.bundle.is_some()), "{name}");
        if row["registrations"] != "-" {
            assert_eq!(all.found.len().to_string(), row["registrations"], "{name}");
        }

        let known = BTreeSet::from_iter(all.found.iter().map(|r| (&r.name, r.key, r.stub)));
        let by_symbols = file.registrations_from_symbols().unwrap().found;
        for found in &by_symbols {
            assert!(known.contains(&(&found.name, found.key, found.stub)), "{name}: {found:?}");
        }
        if name.contains("librocsparse") {
            assert_eq!(by_symbols.len(), 238);
        }
    }
}
