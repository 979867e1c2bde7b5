//! Facts about what is left open: holes, names from the host, and absent packages.

use super::Writer;

impl Writer<'_> {
    pub(super) fn gaps(&mut self) {
        let gaps = &self.program.gaps;
        for &hole in &gaps.holes {
            self.facts.hole(self.nodes.expr(hole));
        }
        for &(at, name) in &gaps.supplied {
            self.facts.supplied_name(self.nodes.expr(at), name);
        }
        for (at, name, advice) in &gaps.absent {
            let advice = self.facts.symbol(advice);
            self.facts
                .absent_package(self.nodes.expr(*at), *name, advice);
        }
        if let Some(at) = gaps.open {
            self.facts.unknown_declarations(self.nodes.expr(at));
        }
    }
}
