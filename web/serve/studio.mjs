#!/usr/bin/env node
// Serves the studio to this machine alone: at PORT, or else at 8080 or any free port.
import { fileURLToPath } from "node:url";
import { serve } from "./server.mjs";

const routes = { "/": fileURLToPath(new URL("../../dist-studio", import.meta.url)) };

if (process.argv.length > 2) {
    console.error("usage: npx motefx\nIt serves the studio, and takes no arguments. PORT chooses the port.");
    process.exit(process.argv[2] === "--help" ? 0 : 2);
}
try {
    const { origin } = await (process.env.PORT ? serve(routes, Number(process.env.PORT)) : serve(routes, 8080).catch(() => serve(routes)));
    console.log(`The studio is at ${origin}/ (Ctrl-C stops it)`);
} catch (error) {
    console.error(`motefx: ${error.message}`);
    process.exit(1);
}
