//! No damage to a module makes a reader, the rules or the linker panic.

use proptest::prelude::*;
use proptest::sample::Index;
use shadelog_facts::Source;
use shadelog_spirv::{Spirv, lower_binary};

use crate::{
    BLEND, PRELUDE, RULES, assemble, entities, findings, link, link_modules, lower, seeded,
};

const RING: &str = include_str!("../fixtures/spirv/link/ring/a.spvasm");
const PROGRAM: &str = include_str!("../fixtures/spirv/link/program/a.spvasm");

/// Takes `bytes` as far as they go, and says whether they were read.
fn survives(bytes: &[u8]) -> bool {
    match lower_binary("test.spv", bytes, RULES.all_facts()) {
        Ok(module) => drop(findings(module)),
        Err(errors) => {
            assert!(errors[0].message.starts_with("at word "), "{errors:?}");
            return false;
        }
    }
    let read = || Spirv::from_binary("test.spv", bytes).unwrap();
    drop(link_modules(vec![read(), read()]));
    true
}

#[test]
fn a_module_cut_at_any_byte_is_refused_or_dangles() {
    let bytes = assemble(BLEND);
    for length in (0..bytes.len()).filter(|&length| survives(&bytes[..length])) {
        let found =
            findings(lower_binary("test.spv", &bytes[..length], RULES.all_facts()).unwrap());
        assert!(
            found.iter().any(|f| f.lint == "dangling_handle"),
            "{length}"
        );
    }
}

#[test]
fn a_vector_of_millions_is_refused() {
    let text = format!("{PRELUDE}%float = OpTypeFloat 32 %wide = OpTypeVector %float 700000000");
    let errors = lower(&text).err().unwrap();
    assert_eq!(errors[0].message, "%wide has over 1024 components");
}

#[test]
fn any_word_can_change() {
    let modules = [BLEND, RING, PROGRAM].map(assemble);
    // Small words are other ids and enumerants; the second kind keeps a plausible word count.
    let word = prop_oneof![3 => 0..70u32, 1 => (1..7u32, 0..420u32).prop_map(|(n, op)| n << 16 | op), 1 => any::<u32>()];
    let changes = prop::collection::vec((any::<Index>(), word), 1..3);
    let read = std::cell::Cell::new(0);
    proptest!(seeded(1500), |(module in 0..modules.len(), changes in changes)| {
        let mut bytes = modules[module].clone();
        for (at, word) in changes {
            *at.get_mut(bytes.as_chunks_mut().0) = word.to_le_bytes();
        }
        read.set(read.get() + u32::from(survives(&bytes)));
    });
    assert!(read.get() > 100, "only {} reached the rules", read.get());
}

#[test]
fn any_token_can_change() {
    let tokens = Vec::from_iter(
        BLEND
            .split_inclusive([' ', '\n'])
            .filter(|token| *token != " "),
    );
    proptest!(seeded(500), |(at: Index, from: Index, cut: bool)| {
        let mut tokens = tokens.clone();
        *at.get_mut(&mut tokens) = *from.get(&tokens);
        if cut {
            tokens.truncate(at.index(tokens.len()) + 1);
        }
        match Spirv::from_text(Source::written("test.spvasm", tokens.concat())) {
            Ok(_) => drop(findings(lower(&tokens.concat()).unwrap())),
            Err(errors) => prop_assert!(errors.iter().all(|e| e.location.is_some())),
        }
    });
}

#[test]
fn deep_types_need_no_stack() {
    let nest = |linkage: &str, width: u32| {
        let levels = (0..10_000).map(|n| format!("%t{} = OpTypeStruct %t{n} %t{n}\n", n + 1));
        format!(
            "{PRELUDE} OpDecorate %v LinkageAttributes \"v\" {linkage} %t0 = OpTypeInt {width} 0 {}
             %p = OpTypePointer Private %t10000 %v = OpVariable %p Private",
            String::from_iter(levels)
        )
    };
    let (found, _) = link(&[&nest("Import", 32), &nest("Export", 16)]);
    assert!(
        found[0].message.ends_with("...: width 32 here, 16 there"),
        "{found:?}"
    );
}

#[test]
fn deep_selections_need_no_stack() {
    let opens = (0..10_000).map(|n| {
        format!(
            "OpSelectionMerge %m{n} None OpBranchConditional %varying %t{n} %m{n} %t{n} = OpLabel\n"
        )
    });
    let closes = (1..10_000)
        .rev()
        .map(|n| format!("%m{n} = OpLabel OpBranch %m{}\n", n - 1));
    let body = format!(
        "{} OpReturn {} %m0 = OpLabel %bad = OpDPdx %f32 %x",
        String::from_iter(opens),
        String::from_iter(closes)
    );
    assert_eq!(
        entities(&crate::uniformity::shader(&body, ""), "uniformity"),
        ["%bad"]
    );
}
