use std::collections::HashSet;

use super::Form;
use crate::eval::table::Table;

type FormTest = fn(&Form) -> bool;

#[test]
fn a_set_changes_form_with_its_rows_and_loses_none() {
    let scattered = |n: u32| n.wrapping_mul(0x9e37_79b1).rotate_left(9);
    for (arity, column) in [(2, 0), (2, 1), (3, 1), (5, 4)] {
        let row = |dense: u32, other: u32| -> Vec<_> {
            let mut row = vec![7; arity];
            (row[column], row[(column + 1) % arity]) = (dense, other);
            row
        };
        // The first rows spread both ways.
        let packed = |n: u32| row((n / 100).wrapping_mul(1u32.wrapping_sub(n & 2)), n % 100);
        let clustered = |n: u32| row(n % 200, scattered(n / 200));
        let sparse = |n: u32| row(scattered(n), n % 5);
        let phases: [(Vec<_>, FormTest); _] = [
            ((0..40_000).map(packed).collect(), |it| {
                matches!(it, Form::Matrix(_))
            }),
            ((0..5_000).map(clustered).collect(), |it| {
                matches!(it, Form::Blocks(_))
            }),
            ((0..90_000).map(sparse).collect(), |it| {
                matches!(it, Form::Slots(_))
            }),
        ];
        let (mut table, mut expected) = (Table::new(arity), HashSet::new());
        for (rows, is_the_form) in phases {
            for rows in rows.chunks(300) {
                assert_eq!(table.insert(&rows[0]), !expected.contains(&rows[0]));
                table.insert_all(&mut rows.concat().repeat(2));
                expected.extend(rows.iter().cloned());
                assert_eq!(table.len as usize, expected.len());
            }
            assert!(is_the_form(&table.set.form));
            let asked: Vec<_> = (0..900).map(|n| row(n, n % 7)).collect();
            let mut answers = [false; 900];
            table.test_all(&asked.concat(), &mut answers);
            let known = asked.iter().map(|row| expected.contains(row));
            assert!(known.eq(answers) && answers.contains(&true));
        }
        assert_eq!(table.find(&row(0, 70)), Some(70));
    }
}
