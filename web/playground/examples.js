// What the menu offers.

import chain from "./examples/chain.wgsl?raw";
import empty from "./examples/empty.dl?raw";
import lint from "./examples/lint.dl?raw";
import linted from "./examples/lint.wgsl?raw";
import race from "./examples/race.wgsl?raw";

export const EXAMPLES = {
  "A uniformity chain": { shader: chain, rules: empty, query: "builtin_call(at, name)" },
  "A race and its repair": { shader: race, rules: empty, query: "writes(at, variable)" },
  "A lint of your own": { shader: linted, rules: lint, query: 'builtin_call(at, "pow"), argument(at, n, value)' },
};
