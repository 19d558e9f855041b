//! Reading settings.

use sqtt_markers::config::{
    AddressTracing, Boundary, Config, ConfigError, ScopeField, ScopeMasks, Setting, Threshold,
};
use sqtt_markers::wire::ClockLayout;

fn with(name: &str, value: &str) -> Config {
    Config::from_pairs([(name, value)]).unwrap()
}

#[test]
fn defaults_are_amds() {
    let config = with("SQTT_SCOPE_CU", "");
    assert_eq!(config, Config::default());
    assert_eq!(
        config.to_string(),
        "SQTT_INSTRUMENT_FUNCTIONS=off SQTT_COST_WEIGHTS=revised SQTT_INSTRUMENT_BARRIERS=off \
         SQTT_INSTRUMENT_MEMORY=off SQTT_TRACE_ADDRESSES=off SQTT_MEM_BARRIER=fence \
         SQTT_SCOPE_WAVE=0xffffffff SQTT_SCOPE_SIMD=0xf SQTT_SCOPE_CU=0x3 SQTT_SCOPE_WG=0xffffffff \
         SQTT_GUARD=asm SQTT_SHADER_CLOCK_BITS=0 SQTT_SHADER_CLOCK_SHIFT=4 SQTT_FIRST_ID=auto"
    );
    assert_eq!(config.scope.restricted().collect::<Vec<_>>(), [(ScopeField::Cu, 3)]);
    assert!(!with("SQTT_SCOPE_CU", "0xFFFF").scope.needs_guard());
    assert!(!ScopeMasks::EVERY_WAVE.needs_guard());
}

#[test]
fn words_in_any_case_and_their_synonyms() {
    for (values, on) in
        [(["1", "Y", "yEs", "TRUE", " on\r"], true), (["0", "n", "No", "false", "OFF"], false)]
    {
        assert!(values.iter().all(|value| with("SQTT_INSTRUMENT_BARRIERS", value).barriers == on));
    }
    for (values, boundary) in [
        ("0 None off", Boundary::None),
        ("1 ASM compiler clobber", Boundary::Asm),
        ("2 Fence on hw", Boundary::Fence),
    ] {
        assert!(
            values.split(' ').all(|value| with("SQTT_MEM_BARRIER", value).boundary == boundary)
        );
    }
}

#[test]
fn numbers_lists_and_masks() {
    let functions = |value| with("SQTT_INSTRUMENT_FUNCTIONS", value).functions;
    assert_eq!(functions("20"), Some(Threshold::Instructions(20)));
    assert_eq!(functions("cost:50"), Some(Threshold::Cost(50)));
    assert_eq!([functions("0"), functions("cost:0"), functions("off")], [None; 3]);

    let runs = with("SQTT_INSTRUMENT_MEMORY", "2:0").memory.unwrap();
    assert_eq!((runs.max_ops.get(), runs.max_gap), (2, 0));
    let tracing = |value| with("SQTT_TRACE_ADDRESSES", value).addresses;
    assert_eq!(tracing("lds , memory"), AddressTracing { memory: true, lds: true });
    assert_eq!(tracing("lds"), AddressTracing { memory: false, lds: true });
    assert!(!tracing("none").any());

    for (value, mask) in [("0xF0", 0xF0), ("0Xf", 15), ("10", 10), ("010", 8), ("0", 0), ("-1", !0)]
    {
        assert_eq!(with("SQTT_SCOPE_WAVE", value).scope.wave, mask);
    }
    assert_eq!(with("SQTT_SHADER_CLOCK_BITS", "12").clock, ClockLayout::new(12, 4).ok());
}

#[test]
fn a_bad_value_is_named_with_its_variable_and_syntax() {
    for (setting, values) in [
        (Setting::InstrumentFunctions, "cost=50 cost: -1 0x10 4294967296"),
        (Setting::CostWeights, "new"),
        (Setting::InstrumentBarriers, "enabled 2"),
        (Setting::InstrumentMemory, "4 0:1 1: 1:2:3"),
        (Setting::TraceAddresses, "global memory, memory;lds"),
        (Setting::MemBarrier, "3 hard"),
        (Setting::ScopeCu, "F 0x 08 0x100000000 -2 0-1"),
        (Setting::ShaderClockBits, "30 twelve"),
        (Setting::ShaderClockShift, "32"),
        (Setting::FirstId, "0 1073741824"),
    ] {
        for value in values.split(' ') {
            for name in [setting.variable(), setting.option()] {
                let message = Config::from_pairs([(name, value)]).unwrap_err().to_string();
                assert_eq!(message, format!("{name} is {value:?}: expected {}", setting.syntax()));
            }
        }
    }
}

#[test]
fn conflicts_are_errors() {
    let both = [("SQTT_INSTRUMENT_MEMORY", "2:4"), ("SQTT_TRACE_ADDRESSES", "lds")];
    let message = Config::from_pairs(both).unwrap_err().to_string();
    assert!(message.contains("=2:4 and SQTT_TRACE_ADDRESSES=lds are mutually exclusive"));
    let overridden = both.into_iter().chain([("-sqtt-marker-instrument-memory", "off")]);
    assert_eq!(Config::from_pairs(overridden).unwrap().memory, None);

    let window = [("SQTT_SHADER_CLOCK_BITS", "12"), ("SQTT_SHADER_CLOCK_SHIFT", "21")];
    assert!(matches!(Config::from_pairs(window), Err(ConfigError::Clock(_))));
}

#[test]
fn a_misspelt_name_is_an_error_and_a_strangers_is_not() {
    for (name, meant) in [
        ("SQTT_INSTRUMENT_BARRIER", "SQTT_INSTRUMENT_BARRIERS"),
        ("SQTT_INSTRUMENT_FUNCS", "SQTT_INSTRUMENT_FUNCTIONS"),
        ("SQTT_TRACE_ADDRESS", "SQTT_TRACE_ADDRESSES"),
        ("SQT_SCOPE_CU", "SQTT_SCOPE_CU"),
        ("sqtt_mem_barrier", "SQTT_MEM_BARRIER"),
        ("sqtt-marker-scope-cus", "sqtt-marker-scope-cu"),
    ] {
        let error = Config::from_pairs([(name, "1")]).unwrap_err();
        assert!(matches!(error, ConfigError::UnknownSetting { nearest, .. } if nearest == meant));
    }
    for name in ["PATH", "SQTT", "SQTT_ENABLED", "SQTT_PLUGIN", "SQTT_BUFFER_SIZE", "SQLITE_HOME"] {
        assert_eq!(with(name, "1"), Config::default());
    }
}

#[test]
fn a_mask_that_selects_nothing_warns() {
    assert_eq!(Config::default().warnings().count(), 0);
    for (name, value) in [("SQTT_SCOPE_CU", "0x0"), ("SQTT_SCOPE_SIMD", "0x10")] {
        let warning = with(name, value).warnings().next().unwrap().to_string();
        assert!(warning.starts_with(&format!("{name}={value} selects no wave")));
    }
}

#[test]
fn every_setting_reads_back_as_given() {
    let values = "cost:7 amd on off memory,lds asm 0x1 0x2 0x4 0x8 branch 10 2 1000".split(' ');
    let given: Vec<_> = Setting::ALL.iter().copied().zip(values).collect();
    assert_eq!(given.len(), Setting::ALL.len());
    let config =
        Config::from_pairs(given.iter().map(|(setting, value)| (setting.option(), value))).unwrap();
    for (setting, value) in given {
        assert_eq!(config.value(setting), value);
        let option = setting.variable().replace("SQTT", "sqtt-marker").replace('_', "-");
        assert_eq!(setting.option(), option.to_lowercase());
    }
}
