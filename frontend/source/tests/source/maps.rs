use shadelog_facts::Source;
use shadelog_source::{Builder, Fit, Mapped};

fn file(name: &str, text: &str) -> Mapped {
    Mapped::of(&Source::written(name, text))
}

/// The file and text that `part` of `mapped` leads to, and how closely.
fn typed(mapped: &Mapped, part: &str) -> (String, Fit) {
    let start = mapped.text().find(part).unwrap();
    let range = start..start + part.len();
    let place = mapped.locate(range.clone());
    let words = format!("{}: {}", place.source.name, place.text());
    (words, mapped.fit(range))
}

#[test]
fn two_steps_lead_straight_to_the_file() {
    let host = file("a.js", r#"x = "a\tb ${n} c";"#);
    let mut string = Builder::default();
    string.copy(&host, 5..6);
    string.replace(&host, 6..8, "\t");
    string.copy(&host, 8..10);
    string.hole(&host, 10..14, "HOLE");
    string.copy(&host, 14..16);
    let string = string.finish(&host);
    let mut second = Builder::default();
    second.replace(&string, 0..2, "first ");
    second.copy(&string, 2..string.text().len());
    let second = second.finish(&string);

    assert_eq!(second.text(), "first b HOLE c");
    assert_eq!(typed(&second, "c"), ("a.js: c".into(), Fit::Exact));
    let replaced = (r"a.js: a\tb".into(), Fit::Replaced);
    assert_eq!(typed(&second, "first b"), replaced);
    assert_eq!(typed(&second, "E c"), ("a.js: ${n} c".into(), Fit::Hole));
    assert_eq!(second.holes().next().unwrap().0, 8..12);
}

#[test]
fn a_range_that_ends_in_borrowed_text_ends_at_its_site() {
    let (user, library) = (file("user", "1 + @lib;"), file("lib", "two"));
    let mut joined = Builder::default();
    joined.copy(&user, 0..4);
    joined.append(&library.borrowed(&user.locate(4..8)));
    let joined = joined.finish(&user);

    assert_eq!(typed(&joined, "tw").0, "lib: tw");
    assert_eq!(typed(&joined, "1 + two").0, "user: 1 + @lib");
    assert_eq!([0, 4].map(|at| joined.is_borrowed(at)), [false, true]);
    assert_eq!(joined.stretches(0..7).len(), 2);
}

#[test]
fn an_empty_text_has_a_place() {
    let empty = Builder::default().finish(&file("a", "text"));
    assert_eq!(empty.locate(0..0).span, 0..0);
}
