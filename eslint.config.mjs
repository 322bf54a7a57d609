// ESLint has one job here: to refuse JavaScript that Safari 15 cannot run. Biome does the rest of the linting.
import compat from "eslint-plugin-compat";
import esx from "eslint-plugin-es-x";

export default [
  compat.configs["flat/recommended"],
  esx.configs["flat/restrict-to-es2022"],
  {
    languageOptions: { ecmaVersion: 2022 },
    // The big screen and the switch for push check that these are there before they use them.
    settings: { "es-x": { aggressive: true }, polyfills: ["navigator.wakeLock", "Notification"] },
    rules: {
      // Safari 15.4 has this although it is newer than ES2022.
      "es-x/no-array-prototype-findlast-findlastindex": "off",
      // Without types, these cannot tell an iterator's new methods from an array's old ones.
      ...Object.fromEntries(
        ["every", "filter", "find", "flatmap", "foreach", "map", "reduce", "some"].map((method) => [
          `es-x/no-iterator-prototype-${method}`,
          "off",
        ]),
      ),
      // Safari 15 lacks these although they are no newer than ES2022.
      "es-x/no-class-static-block": "error",
      "es-x/no-regexp-lookbehind-assertions": "error",
      "no-restricted-properties": ["error", { property: "requestSubmit", message: "Safari 15 lacks it." }],
      "no-restricted-syntax": [
        "error",
        {
          selector: "NewExpression[callee.name='FormData'][arguments.length=2]",
          message: "Safari 15 ignores FormData's submitter. Use sendForm from requests.js.",
        },
        {
          selector: "CallExpression[callee.name='matchMedia'] > Literal[value=/[<>]| or /]",
          message: "Safari 15 needs min-width, max-width and commas in a media query.",
        },
      ],
    },
  },
];
