// Paths start at the top of the source tree, where `npm run lint` runs eslint.

import js from "@eslint/js";
import globals from "globals";

const PAGE = "server/web/*/page/*.js";

export default [
  { ignores: ["build/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: [PAGE], languageOptions: { globals: globals.node } },
  { files: [PAGE, "tests/browser/*.js"], languageOptions: { globals: globals.browser } },
  {
    // Recordings hold strangers' text, so the page never parses markup.
    files: [PAGE],
    rules: {
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];
