//! Unsigned numbers, floats and ranges.

use shadelog_datalog::Float;

use crate::{answers, mistakes};

const NUMBERS: &str = "
.decl f(x: float) f(2.5). f(1000). f(-0.5).
.decl u(x: unsigned) u(1). u(0x80000000). u(4294967295).
.decl n(x: number) n(1). n(2).
";

#[test]
fn floats() {
    answers(
        NUMBERS,
        &[
            ("f(x), x > 3", "1000.0"),
            ("f(_x), y = -_x * 2 + 1", "-1999.0, -4.0, 2.0"),
            (
                "x = 2.0 ^ 0.5, y = 1.0 / 0, z = max(1, 2.5)",
                "1.4142135 inf 2.5",
            ),
            (
                "a = min _x : f(_x), b = max _x : f(_x), c = sum _x : f(_x), d = mean _x : f(_x)",
                "-0.5 1000.0 1002.0 334.0",
            ),
            ("m = mean _x : { f(_x), _x > 1000 }", ""),
            ("m = mean (_x * 2) : n(_x), k = 1", "3.0 1"),
            ("x = 0.0, x = -0.0, y = 1", "-0.0 1"),
            (
                "f(_x), _y = _x - _x, _z = _y / _y, (_z = _z * 1 ; _z < 1 ; _z >= 1)",
                "",
            ),
        ],
    );
}

#[test]
fn a_sum_of_floats_does_not_depend_on_the_order_of_rows() {
    for facts in [
        "f(16777216.0). f(1.0). f(0.75). f(0.5).",
        "f(0.5). f(1.0). f(16777216.0). f(0.75).",
    ] {
        answers(
            &format!(".decl f(x: float) {facts}"),
            &[("s = sum _x : f(_x)", "16777218.0")],
        );
    }
}

#[test]
fn unsigned_numbers() {
    answers(
        NUMBERS,
        &[
            ("u(x), x > 1", "2147483648, 4294967295"),
            ("u(_x), y = _x / 2 bor _x % 2", "1, 1073741824, 2147483647"),
            ("u(_x), y = _x bshr 31", "0, 1"),
            (
                "x = 0u - 1, y = min(x, 3), z = 2u ^ 31",
                "4294967295 3 2147483648",
            ),
            (
                "a = min _x : u(_x), b = max _x : u(_x), c = sum _x : u(_x)",
                "1 4294967295 2147483648",
            ),
            ("x = 10.0.0.1", "167772161"),
        ],
    );
}

#[test]
fn conversions() {
    answers(
        NUMBERS,
        &[
            (
                "a = to_number(-2.9), b = to_unsigned(-1), c = to_float(4294967295u)",
                "-2 4294967295 4294967300.0",
            ),
            (
                "a = to_string(2.5), b = to_string(4294967295u)",
                "2.500000 4294967295",
            ),
            (
                r#"a = to_float("1e3f"), b = to_float("-.5e"), c = to_unsigned("0xffffffffu")"#,
                "1000.0 -0.5 4294967295",
            ),
            (
                "a = as(1.0, unsigned), b = as(1, float), c = as(0x3f800000u, float)",
                "1065353216 1.0 1.0",
            ),
        ],
    );
}

#[test]
fn floats_are_read_as_c_reads_them() {
    for (text, float) in [
        (" 0x1.8p3f", "12.0"),
        ("-0X.8P-1", "-0.25"),
        ("0x10p", "16.0"),
        ("0x", "0.0"),
        ("1.e+2x", "100.0"),
        ("-infinity", "-inf"),
    ] {
        answers("", &[(&format!("x = to_float({text:?})"), float)]);
    }
}

#[test]
fn floats_are_written_as_c_writes_them() {
    let written =
        [0.1, 100.0, 1e8, 1e9, 1e-4, 0.25e-4, -0.0, f32::INFINITY].map(|it| Float(it).in_file());
    assert_eq!(
        written,
        [
            "0.100000001",
            "100",
            "100000000",
            "1e+09",
            "9.99999975e-05",
            "2.49999994e-05",
            "-0",
            "inf"
        ]
    );
}

#[test]
fn ranges() {
    answers(
        NUMBERS,
        &[
            ("x = range(1, 4)", "1, 2, 3"),
            ("x = range(3u, 1)", "2, 3"),
            ("x = range(9, 0, -4)", "1, 5, 9"),
            ("x = range(9, 0, 1)", ""),
            ("x = range(1, 5, 0)", "1"),
            ("x = range(0, 1, 0.5)", "0.0, 0.5"),
            ("x = range(16777215.0, 20000000)", "16777215.0, 16777216.0"),
            (
                "x = range(2147483640, 2147483647, 5)",
                "2147483640, 2147483645",
            ),
            (
                "u(x), x = range(1, 4294967295, 2147483647)",
                "1, 2147483648",
            ),
            ("n(x), k = count : { _y = range(0, x * 3) }", "1 3, 2 6"),
            ("n(x), n(range(x + 1, 9))", "1"),
        ],
    );
}

#[test]
fn types_of_numbers_do_not_mix() {
    mistakes(
        NUMBERS,
        &[
            ("n(1.5).", "[1.5] expected `number`, found a float"),
            ("n(1u).", "[1u] expected `number`, found an unsigned number"),
            ("u(-1).", "[-1] an `unsigned` cannot be negative"),
            (
                "u(4294967296).",
                "[4294967296] this number does not fit in 32 bits",
            ),
            (
                "f(x) :- n(x).",
                "[x] `x` cannot be both `number` and `float`",
            ),
            (
                "n(x % 2) :- f(x).",
                "[x] `x` cannot be both `float` and `number`",
            ),
            (
                "n(range(1)).",
                "[range(1)] `range` takes 2 or 3 arguments, not 1",
            ),
            (
                ".type T = number | float",
                "[T] `T` mixes numbers and floats",
            ),
        ],
    );
}

#[test]
fn patterns_are_those_of_ecmascript() {
    for (pattern, text, holds) in [
        (r"vec3\\<f32\\>", "vec3<f32>", true),
        (r"\\<a", "a", false),
        ("a[[]0]", "a[0]", true),
        ("[a&&b]+", "a&b", true),
        ("[+--]", ",", true),
        ("[a-c-e]", "-", true),
        ("[a-c-e]", "d", false),
        (r"[\\w-]+", "a-b", true),
        ("[[:digit:]x]+", "1x", true),
        ("a[]", "a", false),
        ("a[^]", r"a\n", true),
        (".", r"\r", false),
        (r"\\A\\z\\x41\\u0042\\cJ", r"AzAB\n", true),
    ] {
        let [yes, no] = ["", "!"].map(|not| format!("{not}match(\"{pattern}\", \"{text}\")"));
        let (yes, no) = if holds { (yes, no) } else { (no, yes) };
        answers("", &[(&yes, "true"), (&no, "")]);
    }
}
