//! Random WGSL that ends, and whose result depends on every step that it takes.

/// The places that hold a `u32`. `i` is an index from 0 to 3.
const PLACES: [&str; 10] = [
    "x",
    "y",
    "lent",
    "shared_word",
    "v.x",
    "v.w",
    "v[i]",
    "s.n",
    "s.items[2].y",
    "s.items[i][1]",
];

struct Generator {
    state: u64,
    /// The `let`s and `var`s of the open blocks.
    names: Vec<String>,
}

#[derive(Clone, Copy)]
struct Context {
    depth: u32,
    may_break: bool,
    may_continue: bool,
    may_return: bool,
}

/// A module whose function `subject` takes two numbers, and gives one.
pub fn generate(seed: u64) -> String {
    let mut generator = Generator {
        state: seed,
        names: vec!["a".into(), "b".into()],
    };
    let context = Context {
        depth: 0,
        may_break: false,
        may_continue: false,
        may_return: true,
    };
    let body = Vec::from_iter((0..5).map(|_| generator.statement(context))).join("\n");
    format!(
        "struct S {{ n: u32, items: array<vec2<u32>, 4> }}
        var<private> shared_word: u32 = 3u;
        fn bump(p: ptr<function, u32>) -> u32 {{ *p += 5u; shared_word ^= *p; return *p; }}
        fn subject(a: u32, b: u32) -> u32 {{
        var x = a; var y: u32; var lent = 1u; var v = vec4(b, 2, vec2(a)); var s: S; var fuel = 12u;
        {body}
        return {RESULT};
        }}
        @fragment fn main(@location(0) @interpolate(flat) n: vec2<u32>) -> @location(0) u32 {{
        return subject(n.x, n.y);
        }}"
    )
}

const RESULT: &str = "x + 3u * y + 5u * lent + 7u * shared_word + v.x + 11u * v.y + v.z + 13u * v.w \
    + s.n + 17u * s.items[2].y + s.items[0].y + s.items[1].y + s.items[3].y + 19u * fuel";

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.state =
            (self.state.wrapping_mul(6364136223846793005)).wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % bound
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn place(&mut self) -> String {
        let index = format!("[( {} + b ) & 3u]", self.pick(&["x", "y", "fuel"]));
        self.pick(&PLACES).replace("[i]", &index)
    }

    /// An expression that is no constant, so none overflows before it runs.
    fn number(&mut self, depth: u32) -> String {
        let part = |this: &mut Self| this.number(depth + 1);
        match self.below(if depth < 2 { 9 } else { 3 }) {
            0 | 1 => self.place(),
            2 => {
                let at = self.below(self.names.len());
                self.names[at].clone()
            }
            3 => format!("( {} + {} )", part(self), self.below(9)),
            4 => format!("bump( &lent ) * {}", self.below(9)),
            5 => format!(
                "select( {} , 7 , {} )",
                part(self),
                self.condition(depth + 1)
            ),
            6 => format!(
                "vec3( {} , v.zy ).{}",
                part(self),
                self.pick(&["x", "z", "zx.y"])
            ),
            _ => format!(
                "( ({}) {} ({}) )",
                part(self),
                self.pick(&["+", "-", "*", "^"]),
                part(self)
            ),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let part = |this: &mut Self| this.condition(depth + 1);
        match self.below(if depth < 2 { 9 } else { 5 }) {
            0 => self.pick(&["true", "false", "a < 4"]).into(),
            1..5 => format!(
                "( ({}) & 3 ) {} 1",
                self.number(2),
                self.pick(&["<=", "==", "!="])
            ),
            5 => format!("!( {} )", part(self)),
            _ => format!(
                "( {} ) {} ( {} )",
                part(self),
                self.pick(&["&&", "||"]),
                part(self)
            ),
        }
    }

    fn block(&mut self, context: Context) -> String {
        let (scope, depth) = (self.names.len(), context.depth + 1);
        let statements = (0..self.below(4)).map(|_| self.statement(Context { depth, ..context }));
        let text = Vec::from_iter(statements).join("\n");
        self.names.truncate(scope);
        format!("{{ {text} }}")
    }

    fn statement(&mut self, context: Context) -> String {
        match self.below(if context.depth < 3 { 16 } else { 9 }) {
            0 => {
                let (name, first) = (format!("n{}", self.names.len()), self.number(0));
                self.names.push(name.clone());
                format!("{} {name} = {first} ;", self.pick(&["let", "var"]))
            }
            1 => format!("{} ++ ;", self.place()),
            2 => format!("v = v.{} + 1 ;", self.pick(&["wzyx", "xxzw"])),
            3 => format!(
                "{{ let p = &s.items[ x & 3 ] ; (*p).y += {} ; }}",
                self.number(1)
            ),
            4 if context.may_break => format!("if {} {{ break ; }}", self.condition(0)),
            5 if context.may_continue => format!("if {} {{ continue ; }}", self.condition(0)),
            6 if context.may_return && context.depth > 1 => {
                format!("if {} {{ return {RESULT} ; }}", self.condition(0))
            }
            4..9 => format!(
                "{} {} {} ;",
                self.place(),
                self.pick(&["=", "+=", "^="]),
                self.number(0)
            ),
            9 | 10 => format!("if {} {}", self.condition(0), self.block(context)),
            11 => {
                let [a, b] = [(); 2].map(|()| self.condition(0));
                let [first, second, last] = [(); 3].map(|()| self.block(context));
                format!("if {a} {first} else if {b} {second} else {last}")
            }
            12 => {
                let within = Context {
                    may_break: true,
                    ..context
                };
                let [first, second, last] = [(); 3].map(|()| self.block(within));
                let selector = self.number(1);
                format!(
                    "switch ({selector}) & 7 {{ case 0 , 3 {first} case 5 , default {second} case 1 {last} }}"
                )
            }
            _ => self.looping(context),
        }
    }

    fn looping(&mut self, context: Context) -> String {
        let may = |jump| Context {
            may_break: jump,
            may_continue: jump,
            may_return: jump && context.may_return,
            ..context
        };
        let body = format!(
            "if fuel == 0 {{ break ; }} fuel -- ; {}",
            self.block(may(true))
        );
        match self.below(3) {
            0 => format!("while {} {{ {body} }}", self.condition(0)),
            1 => format!("for ( var k = 0u ; k < 3 ; k ++ ) {{ {body} y += k ; }}"),
            _ => {
                let (rest, done) = (self.block(may(false)), self.condition(0));
                format!("loop {{ {body} continuing {{ {rest} break if {done} ; }} }}")
            }
        }
    }
}
