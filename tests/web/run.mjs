// Runs the web tests, one browser at a time: node run.mjs [all]
// Chromium runs all but the slow files, and Firefox and WebKit the essentials. With `all`, each runs every file that can use it.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

const cwd = fileURLToPath(new URL(".", import.meta.url));
const files = readdirSync(cwd).filter((name) => name.endsWith(".test.mjs"));
const all = process.argv.includes("all");
const slow = /^(behaviour|docs|fallback|next|riding|shapes|studio-.*)\./;
const elsewhere = files.filter((name) => all ? !/^(package|next|studio(?!-browsers).*)\./.test(name) : name === "essentials.test.mjs");

for (const [browser, names] of Object.entries({ chromium: files.filter((name) => all || !slow.test(name)), firefox: elsewhere, webkit: elsewhere })) {
    console.log(`-- ${browser}`);
    const { status } = spawnSync(process.execPath, ["--test", "--test-concurrency=1", "--test-reporter=spec", ...names], {
        cwd, stdio: "inherit", timeout: 1_200_000, env: { ...process.env, MOTEFX_BROWSER: browser, MOTEFX_TEST_ALL: all ? "1" : "" },
    });
    if (status !== 0) process.exitCode = 1;
}
