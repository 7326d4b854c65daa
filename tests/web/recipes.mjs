// The docs' examples, and bundling them as a project would.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { root } from "../cli/motefx.mjs";

export function blocksIn(page, language, heading) {
    const sections = readFileSync(join(root, page), "utf8").split(/^## /m);
    const text = heading ? sections.find((section) => section.startsWith(`${heading}\n`)) : sections.join("");
    return Array.from(text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm")), ([, block]) => block);
}

/** With fewer particles, since a test's browser has no GPU. */
export const recipe = (heading) => blocksIn("docs/web-frameworks.md", "jsx?", heading)[0].replace(/"\d+k"/, '"2k"');

/** In development mode, where React checks the most. The package is found by its own name. */
export const bundled = (contents, settings = {}) => buildSync({
    stdin: { contents, loader: "jsx", resolveDir: root },
    bundle: true, format: "esm", jsx: "automatic", write: false, logLevel: "error",
    define: { "process.env.NODE_ENV": '"development"' }, alias: { vue: "vue/dist/vue.esm-browser.js" }, ...settings,
}).outputFiles[0].text;
