import js from "@eslint/js";
import stylistic from "@stylistic/eslint-plugin";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
    { ignores: ["build*/", "dist*/", "out/", "web/src/generated/"] },
    js.configs.recommended,
    stylistic.configs.customize({ indent: 4, quotes: "double", semi: true, braceStyle: "1tbs", arrowParens: true, quoteProps: "as-needed" }),
    { rules: { "@stylistic/list-style": "off", "@stylistic/quotes": ["error", "double", { avoidEscape: true, allowTemplateLiterals: "always" }] } },
    { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
    // These run in the browser, or hand it functions to run.
    { files: ["tests/web/**", "bench/web*", "bench/web/**"], languageOptions: { globals: globals.browser } },
    {
        files: ["**/*.{ts,tsx}"],
        extends: [typescript.configs.recommendedTypeChecked],
        languageOptions: { parserOptions: { projectService: true } },
    },
);
