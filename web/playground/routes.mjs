import { fileURLToPath } from "node:url";
import { atTopLevel, effects } from "../build/options.mjs";

const folder = (path) => fileURLToPath(new URL(path, import.meta.url));

export const playground = {
    "/": folder("page"),
    "/dist/": folder("../../dist"),
    "/options.json": JSON.stringify({ effects, options: atTopLevel }),
};
