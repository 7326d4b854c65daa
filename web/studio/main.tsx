import { render } from "preact";
import { useStudioModule } from "./engine/module.js";
import { startPreview } from "./engine/preview.js";
import { startSound } from "./engine/sound.js";
import { filesInLink, isLink } from "./export/project.js";
import { bring } from "./intake/bring.js";
import { causeOf, refuse } from "./model/notices.js";
import { keepSaving, loadLatest } from "./model/storage.js";
import { planner, restore } from "./model/store.js";
import "./style/index.css";
import { App } from "./ui/App.js";
import { listenForShortcuts } from "./ui/shortcuts.js";

/** The address then loses it, or a reload would throw later work away. */
async function openLink(): Promise<void> {
    const fragment = location.hash;
    if (!isLink(fragment)) return;
    history.replaceState(null, "", location.pathname + location.search);
    try {
        await bring(filesInLink(fragment));
    } catch (error) {
        refuse("The link", error);
    }
}

async function start(): Promise<void> {
    useStudioModule();
    const [saved] = await Promise.all([loadLatest().catch(() => undefined), planner.start()]);
    try {
        if (saved) restore(saved);
    } catch (error) {
        refuse("Your last project", error);
    }
    keepSaving();
    startPreview();
    startSound();
    listenForShortcuts();
    addEventListener("hashchange", () => void openLink());
    await openLink();
    document.body.replaceChildren();
    render(<App />, document.body);
}

start().catch((error: unknown) => document.body.firstElementChild!.textContent = `The studio cannot start in this browser. ${causeOf(error)}`);
