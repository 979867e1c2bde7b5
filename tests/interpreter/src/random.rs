//! Random compute kernels, valid and with barriers only in uniform control flow. Most of them race.
//!
//! Each reads `host.count` and `host.pitch`, and the workgroup's id along x. It stores all that it has
//! loaded to `results`.

use crate::{Dispatch, Fault, Kernel, Outcome};

/// The kernel with this number.
pub fn kernel(seed: u64) -> String {
    let mut writer = Writer {
        state: seed,
        size: 0,
        memories: Vec::new(),
        favourite: String::new(),
        helpers: String::new(),
        names: 0,
    };
    let [x, y, z] = writer.pick(&[
        [16, 1, 1],
        [32, 1, 1],
        [12, 1, 1],
        [4, 4, 1],
        [8, 2, 2],
        [2, 3, 4],
    ]);
    writer.size = x * y * z;
    writer.memories = [(); 2].map(|()| writer.pick(&MEMORIES)).into();
    writer.favourite = writer.permutation();
    let place = Place {
        depth: 0,
        is_uniform: true,
        counters: Vec::new(),
        exit: None,
    };
    let length = 3 + writer.below(3);
    let body = writer.block(&place, length);
    let identity = writer.pick(&[
        "me = ids.index;".into(),
        format!("me = dot(ids.local, vec3(1u, {x}u, {}u));", x * y),
        format!("let own = &me; *own = ids.global.x - ids.group.x * {x}u + {x}u * (ids.local.y + {y}u * ids.local.z);"),
        "me = array(ids.group.x, ids.index)[1];".into(),
    ]);
    let used = writer.helpers.clone() + &body;
    let has_subgroups = used.contains("wave") || used.contains("subgroup");
    let if_subgroups = |text| if has_subgroups { text } else { "" };
    let declarations = DECLARATIONS.lines().filter(|line| {
        let name = line.split(':').next().and_then(|it| it.rsplit(' ').next());
        name.is_some_and(|name| used.contains(name))
    });
    format!(
        "{}struct Host {{ count: u32, pitch: u32 }}
struct Slot {{ key: u32, pair: array<u32, 2> }}
struct Ids {{
    @builtin(local_invocation_index) index: u32, @builtin(local_invocation_id) local: vec3u,
    @builtin(workgroup_id) group: vec3u, @builtin(global_invocation_id) global: vec3u,
    @builtin(num_workgroups) groups: vec3u,{}
}}
@group(0) @binding(0) var<uniform> host: Host;
@group(0) @binding(1) var<storage, read_write> results: array<u32>;
{}
var<private> me: u32;
var<private> total: u32;
{}@compute @workgroup_size({x}, {y}, {z})
fn main(ids: Ids) {{
    {identity}
    total = ids.group.x * 100u + me + host.count;
{body}    results[ids.group.x * {}u + me] = total;
}}
",
        if_subgroups("enable subgroups;\n"),
        if_subgroups(" @builtin(subgroup_size) wave: u32,"),
        Vec::from_iter(declarations).join("\n"),
        writer.helpers,
        writer.size,
    )
}

/// Runs such a kernel for several hosts and devices.
pub fn outcomes(kernel: &Kernel) -> impl Iterator<Item = Result<Outcome, Fault>> {
    let hosts = [
        (0, 1, 4, 2),
        (1, 1, 8, 3),
        (2, 5, 16, 2),
        (3, 2, 32, 1),
        (7, 7, 4, 3),
        (41, 50, 128, 2),
    ];
    hosts
        .into_iter()
        .map(|(count, pitch, subgroup_size, groups)| {
            let input = |name: &str, path: &[u32]| match name {
                "host" => [count, pitch][path[0] as usize],
                _ => (i64::from(path[0]) * 5 + count) % 11,
            };
            let groups = [groups, 1, 1];
            kernel.run(&Dispatch {
                groups,
                subgroup_size,
                input: &input,
                ..Dispatch::default()
            })
        })
}

const DECLARATIONS: &str = "\
@group(0) @binding(2) var<storage, read_write> buffer: array<u32>;
@group(0) @binding(3) var<storage, read_write> records: array<Slot>;
@group(0) @binding(4) var<storage, read_write> image: array<u32>;
@group(0) @binding(5) var<storage> keys: array<u32>;
var<workgroup> line: array<u32, 256>;
var<workgroup> grid: array<array<u32, 4>, 64>;
var<workgroup> slots: array<Slot, 256>;
var<workgroup> quads: array<vec4u, 256>;
var<workgroup> flag: u32;
var<workgroup> hits: atomic<u32>;";

#[derive(Clone, Copy, PartialEq)]
enum Memory {
    Line,
    Grid,
    Slots,
    Quads,
    Buffer,
    Records,
}

const MEMORIES: [Memory; 7] = [
    Memory::Line,
    Memory::Line,
    Memory::Grid,
    Memory::Slots,
    Memory::Quads,
    Memory::Buffer,
    Memory::Records,
];

/// What surrounds a statement.
#[derive(Clone)]
struct Place {
    depth: u32,
    is_uniform: bool,
    /// Small numbers that differ from round to round.
    counters: Vec<String>,
    /// A statement that skips what follows, and no barrier.
    exit: Option<&'static str>,
}

struct Writer {
    state: u64,
    size: u32,
    memories: Vec<Memory>,
    /// An index that is used often, so that many accesses are apart with no barrier.
    favourite: String,
    helpers: String,
    names: u32,
}

impl Writer {
    /// SplitMix64.
    fn below(&mut self, end: u32) -> u32 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % u64::from(end)) as u32
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize].clone()
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// An index that is each invocation's own.
    fn permutation(&mut self) -> String {
        let (n, k) = (self.size, 1 + self.below(3));
        self.pick(&[
            "me".into(),
            format!("u32({n}i - i32(me))"),
            format!("select(me + {k}u, me + {k}u - {n}u, me + {k}u >= {n}u)"),
            "me ^ (me >> 1u)".into(),
            "reverseBits(me) >> 27u".into(),
            format!("(me * 7u + {k}u) % {n}u"),
            format!("(me + host.pitch % 8u) % {n}u"),
            "(vec2(me) / vec2(1u, 4u)).y + me % 4u * 8u".into(),
            format!("u32((i32(me) - {k}i + {n}i) % {n}i)"),
        ])
    }

    fn index(&mut self, place: &Place) -> String {
        let (n, k) = (self.size, 1 + self.below(3));
        match self.below(12) {
            0..5 => self.favourite.clone(),
            5..9 if !place.counters.is_empty() => {
                let (i, own) = (self.pick(&place.counters), self.favourite.clone());
                self.pick(&[
                    format!("({own}) + {i} % 4u * 40u"),
                    format!("me * 4u + ({i} & 3u)"),
                    format!("me + {i}"),
                    format!("me ^ {i}"),
                    format!("(me + 1u) * ({i} % 3u + 1u)"),
                ])
            }
            5..11 => self.permutation(),
            _ => self.pick(&[
                format!("u32(clamp(i32(me) - {k}i, 0i, {n}i))"),
                format!("u32(abs(i32(me) - {k}i))"),
                "countOneBits(me)".into(),
                "firstLeadingBit(me + 1u)".into(),
                "me & ~1u".into(),
                "keys[me] % 32u".into(),
                "me + keys[ids.group.x] % 4u".into(),
                "me % ids.wave".into(),
                "me + ids.wave / 4u".into(),
                format!("{}u", 40 + k),
            ]),
        }
    }

    fn cell(&mut self, place: &Place) -> String {
        let (memories, index) = (self.memories.clone(), self.index(place));
        let field = self.pick(&["key", "pair[0]", "pair[1]", "pair[me % 2u]"]);
        let base = self.pick(&["ids.group.x * 256u", "(ids.group.x << 8u)"]);
        let base = if self.below(12) == 0 {
            "ids.group.x * 8u"
        } else {
            base
        };
        match self.pick(&memories) {
            Memory::Line => format!("line[{index}]"),
            Memory::Grid => format!("grid[({index}) / 4u][({index}) % 4u]"),
            Memory::Slots => format!("slots[{index}].{field}"),
            Memory::Quads => format!("quads[{index}]{}", self.pick(&[".x", ".w", "[me % 4u]"])),
            Memory::Buffer => format!("buffer[{base} + ({index})]"),
            Memory::Records => format!("records[{base} + ({index})].{field}"),
        }
    }

    /// A condition, and whether it is uniform.
    fn condition(&mut self, place: &Place) -> (String, bool) {
        let (n, k) = (self.size, self.below(4));
        match self.below(6) {
            0 => (
                self.pick(&[
                    format!("host.count > {k}u"),
                    "host.pitch != host.count".into(),
                ]),
                true,
            ),
            1 | 2 if !place.counters.is_empty() => {
                let i = self.pick(&place.counters);
                let (text, is_uniform) = self.pick(&[
                    (format!("{i} != {k}u"), true),
                    (format!("{i} % 2u == 1u"), true),
                    (format!("me >= {i}"), false),
                ]);
                (text, is_uniform && place.is_uniform)
            }
            _ => {
                let texts = [
                    format!("me == {k}u"),
                    "all(ids.local == vec3u())".into(),
                    format!("i32(me) - {k}i < 0i"),
                    format!("me - {k}u < {}u", n / 2),
                    format!("me > {k}u && me % 3u != 0u"),
                    format!("me < {k}u || me + {k}u >= {n}u"),
                    "ids.global.x < host.count".into(),
                    "keys[me] > 4u".into(),
                    format!("ids.group.x == {k}u"),
                ];
                (self.pick(&texts), false)
            }
        }
    }

    fn block(&mut self, place: &Place, length: u32) -> String {
        let mut text = String::new();
        for _ in 0..length {
            text += &(self.statement(place) + "\n");
            let is_storage = |it: &Memory| matches!(it, Memory::Buffer | Memory::Records);
            for (wanted, barrier) in [
                (false, "workgroupBarrier();\n"),
                (true, "storageBarrier();\n"),
            ] {
                let is_used = self.memories.iter().any(|it| is_storage(it) == wanted);
                if place.is_uniform && is_used && self.below(10) < 8 {
                    text += barrier;
                }
            }
        }
        text.lines().map(|line| format!("    {line}\n")).collect()
    }

    fn inner(&mut self, place: &Place, change: impl FnOnce(&mut Place)) -> String {
        let mut inner = Place {
            depth: place.depth + 1,
            ..place.clone()
        };
        change(&mut inner);
        let length = 1 + self.below(2);
        self.block(&inner, length)
    }

    fn statement(&mut self, place: &Place) -> String {
        let cell = self.cell(place);
        match self.below(if place.depth < 2 { 20 } else { 11 }) {
            0..3 => format!("{cell} = total;"),
            3..6 => format!("total = total * 3u + {cell};"),
            6 => format!("{cell} ^= total;"),
            7 => {
                let pointer = self.name("p");
                match cell.starts_with("quads") {
                    true => format!("{cell}++;"),
                    false => format!("let {pointer} = &{cell};\n*{pointer} = *{pointer} + total;"),
                }
            }
            8 if let Some(exit) = place.exit => {
                format!("if {} {{ {exit} }}", self.condition(place).0)
            }
            9 if place.is_uniform => self
                .pick(&[
                    "if me == 1u { flag = total; }\ntotal += workgroupUniformLoad(&flag);",
                    "total += subgroupAdd(total);",
                    "atomicAdd(&hits, total);",
                ])
                .into(),
            8..11 => format!("{cell} = {} + me;", self.cell(place)),
            11..14 => {
                let (condition, is_uniform) = self.condition(place);
                let [then, otherwise] =
                    [(); 2].map(|()| self.inner(place, |it| it.is_uniform &= is_uniform));
                match self.below(3) {
                    0 => format!("if {condition} {{\n{then}}} else {{\n{otherwise}}}"),
                    _ => format!("if {condition} {{\n{then}}}"),
                }
            }
            14 => {
                let (selector, is_uniform) = self.pick(&[("me % 4u", false), ("host.count", true)]);
                let [a, b] = [(); 2].map(|()| self.inner(place, |it| it.is_uniform &= is_uniform));
                format!(
                    "switch {selector} {{\ncase 0u, 2u: {{\n{a}}}\ncase 1u: {{}}\ndefault: {{\n{b}}}\n}}"
                )
            }
            15 => {
                let (name, leaves) = (self.name("step"), self.below(2) == 0);
                let body = self.inner(place, |it| {
                    (it.exit, it.counters) = (leaves.then_some("return;"), vec!["given".into()]);
                    it.is_uniform &= !leaves;
                });
                self.helpers += &format!("fn {name}(ids: Ids, given: u32) {{\n{body}}}\n");
                let given = place.counters.last().map_or("1u", String::as_str);
                format!(
                    "{name}(ids, {given});{}",
                    if self.below(2) == 0 {
                        format!("\n{name}(ids, 2u);")
                    } else {
                        String::new()
                    }
                )
            }
            16 if place.depth == 0 && !self.helpers.contains("image") => self.image(),
            _ => self.repeat(place),
        }
    }

    /// Stores to a buffer of its own, in rows that the host sizes.
    fn image(&mut self) -> String {
        let n = self.size;
        let (start, end, step, index) = self.pick(&[
            (
                "me".into(),
                "host.count",
                format!("{n}u"),
                "ids.group.x * host.count + at",
            ),
            (
                "me".into(),
                "min(host.count, host.pitch)",
                format!("{n}u"),
                "ids.group.x * host.pitch + at",
            ),
            (
                "me".into(),
                "host.count",
                format!("{n}u"),
                "ids.group.x * host.pitch + at",
            ),
            (
                format!("ids.group.x * {n}u + me"),
                "host.count",
                format!("ids.groups.x * {n}u"),
                "at",
            ),
            (
                format!("ids.group.x * {n}u + me"),
                "host.count",
                format!("{n}u"),
                "at",
            ),
            (
                "me".into(),
                "host.count",
                format!("{n}u"),
                "at * ids.groups.x + ids.group.x",
            ),
        ]);
        self.helpers += &format!(
            "fn fill(ids: Ids) {{\n    for (var at = {start}; at < {end}; at += {step}) {{ image[{index}] = total; }}\n}}\n"
        );
        "fill(ids);".into()
    }

    fn repeat(&mut self, place: &Place) -> String {
        let (i, other, k) = (self.name("i"), self.name("j"), 2 + self.below(3));
        let leaves = self.below(4) == 0;
        let exit = self.pick(&["break;", "continue;"]);
        let plain = i.clone();
        let (before, counter, after, is_uniform) = self.pick(&[
            (format!("for (var {i} = {k}i; {i} >= 0i; {i}--) {{"), format!("u32({i})"), String::new(), true),
            (format!("for (var {i} = 1u; {i} < 20u; {i} *= 3u) {{"), plain.clone(), String::new(), true),
            (format!("for (var {i} = 8i; {i} > 0i; {i} /= 2i) {{"), format!("u32({i})"), String::new(), true),
            (format!("for (var {i} = me % 4u; {i} < {k}u; {i}++) {{"), plain.clone(), String::new(), false),
            (format!("var {i} = 0u;\nwhile {i} < min(host.count, 9u) {{\n    {i} += 1u;"), plain.clone(), String::new(), true),
            (format!("var {i} = 0u;\nloop {{"), plain.clone(), format!("    continuing {{ {i} += 2u; break if {i} > {k}u; }}\n"), true),
            (
                format!("var {other} = 1u;\nfor (var {i} = 0u; {i} < host.count; {i}++) {{\n    {other} = 1u - {other};"),
                other.clone(),
                String::new(),
                true,
            ),
        ]);
        let body = self.inner(place, |it| {
            it.counters.push(counter);
            it.exit = leaves.then_some(exit);
            it.is_uniform &= is_uniform && !leaves;
        });
        format!("{before}\n{body}{after}}}")
    }
}
