// Times the way from a logo to a video in the studio, with every default: node bench/studio.mjs [LOGO [VIDEO]]
import { copyFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { root } from "../tests/cli/motefx.mjs";
import { startStudio } from "../tests/web/studio.mjs";

const [logo = join(root, "examples/reveal.svg"), kept] = process.argv.slice(2);
const site = await startStudio();
const cleanups = [];
const began = performance.now();
const say = (what) => console.log(`${((performance.now() - began) / 1000).toFixed(1).padStart(6)} s  ${what}`);

const studio = await site.open({ after: (cleanup) => cleanups.push(cleanup) }, undefined, {}, { viewport: { width: 1440, height: 900 }, reducedMotion: "no-preference" });
say("the first screen");
await studio.pick(() => studio.button("Choose a file").click(), logo);
await studio.untilShown((color) => color[3] === 255);
say("the logo plays");
const video = await studio.export("MP4");
say(`a 1080p MP4 of ${(statSync(video).size / 1e6).toFixed(1)} MB is saved`);

if (kept) copyFileSync(video, kept);
for (const cleanup of cleanups) await cleanup();
await site.close();
