// The two files, and their highlighting.

import { StreamLanguage } from "@codemirror/language";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";

// As the package calls them.
export const SHADER = "shader.wgsl";
export const RULES = "rules.dl";

const words = (list) => new RegExp(`(?:${list.split(" ").join("|")})\\b`);

/** Only WGSL's block comments nest. */
function language(nests, tokens) {
  const open = { regex: /\/\*/, token: "comment", push: "comment" };
  return StreamLanguage.define(
    simpleMode({
      start: [
        { regex: /\/\/.*/, token: "comment" },
        open,
        ...tokens,
        { regex: /\d(?:[eEpP][+-]|\w|\.\d)*/, token: "number" },
        { regex: /\w+/, token: null },
      ],
      comment: [...(nests ? [open] : []), { regex: /\*\//, token: "comment", pop: true }, { regex: /./, token: "comment" }],
      languageData: { commentTokens: { line: "//" } },
    }),
  );
}

export const wgsl = language(true, [
  { regex: /[@#]\w+/, token: "meta" },
  {
    regex: words(
      "alias break case const const_assert continue continuing default diagnostic discard else enable false " +
        "fn for if import let loop override requires return struct switch true var while",
    ),
    token: "keyword",
  },
  {
    regex: words("array atomic bool [fiu]32 f16 ptr sampler\\w* texture_\\w+ vec[234][fhiu]? mat[234]x[234][fh]?"),
    token: "typeName",
  },
]);

export const datalog = language(false, [
  { regex: /"(?:[^"\\]|\\.)*"?/, token: "string" },
  { regex: /@!?\[\w*/, token: "meta" },
  { regex: /:-|!(?!=)|\.(?:decl|type|input|output|printsize|comp|init|override|const)\b/, token: "keyword" },
  { regex: words("count sum min max mean nil true false"), token: "keyword" },
  { regex: /\w+(?=\()/, token: "variableName.special" },
  { regex: words("[A-Z]\\w* symbol number unsigned float"), token: "typeName" },
]);
