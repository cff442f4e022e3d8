import js from "@eslint/js";

// tsc knows the globals of the browser and of Node, and reports unknown names.
export default [js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } }];
