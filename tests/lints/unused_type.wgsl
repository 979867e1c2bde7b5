// Used as a parameter, through a member, through an alias, and in a constructor.
struct Varyings { @location(0) color: Color }
alias Color = vec4f;
struct Inner { x: f32 }
struct Outer { inner: Inner }

// A member of an unused struct does not count.
struct SparePart { x: f32 } // expect: unused_type
struct Spare { part: SparePart } // expect: unused_type
alias SpareColor = vec4f; // expect: unused_type

struct _Meant { x: f32 }

@fragment
fn main(in: Varyings) -> @location(0) vec4f {
    return in.color * Outer().inner.x;
}
