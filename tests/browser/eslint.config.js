import js from "@eslint/js";
import globals from "globals";

const PARSE_HTML = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", ...PARSE_HTML.map((property) => ({ property, message: "Text stays text." }))],
    },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
