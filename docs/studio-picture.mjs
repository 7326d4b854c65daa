// Remakes docs/images/studio.jpg. Run it as ./dev docs.
import { fileURLToPath } from "node:url";
import { startStudio } from "../tests/web/studio.mjs";

const site = await startStudio();
const cleanups = [];
const studio = await site.open({ after: (cleanup) => cleanups.push(cleanup) }, undefined, {}, { viewport: { width: 1440, height: 860 } });
await studio.button("Reveal").click();
await studio.button("reveal.svg").first().click();
await studio.page.locator(".ruler .lane").click({ position: { x: 175, y: 15 } });
await studio.settled();
await studio.page.locator(".thumbnail img").nth(1).waitFor();
await studio.page.waitForTimeout(3000);
await studio.page.screenshot({ path: fileURLToPath(new URL("images/studio.jpg", import.meta.url)), quality: 85 });
for (const cleanup of cleanups) await cleanup();
await site.close();
