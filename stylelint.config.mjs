// Stylelint has one job here: to refuse CSS that Safari 15 cannot read. Biome does the rest of the linting.
const HARMLESS_IF_MISSING = ["css-paged-media", "css-scrollbar", "css-touch-action", "text-size-adjust"];

export default {
  plugins: ["stylelint-no-unsupported-browser-features"],
  rules: {
    "plugin/no-unsupported-browser-features": [true, { ignorePartialSupport: true, ignore: HARMLESS_IF_MISSING }],
    "max-nesting-depth": 0,
    "media-feature-range-notation": "prefix",
    "function-disallowed-list": ["color-mix", "light-dark"],
  },
};
