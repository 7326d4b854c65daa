// The first screen.
import { ArrowRight, Lock, Trash2, Type, Undo2, Upload } from "lucide-preact";
import { bring } from "../intake/bring.js";
import { fromPicker } from "../intake/dropped.js";
import { openGalleryScene, openPreset } from "../intake/samples.js";
import { addText, startOver } from "../model/actions.js";
import { PRESETS } from "../model/labels.js";
import { refuse } from "../model/notices.js";
import { sentence } from "../model/options.js";
import { showsHome, tab } from "../model/selection.js";
import { forget, isWork, loadSaved, recent, type Saved } from "../model/storage.js";
import { canUndo, project, undo } from "../model/store.js";
import { IconButton, pickFiles } from "./widgets.js";

export function Card({ picture, label, isChosen, onClick }: { picture: string; label: string; isChosen?: boolean; onClick: () => void }) {
    return (
        <button class="card" aria-pressed={isChosen} onClick={onClick}>
            <img src={`gallery/${picture}.jpg`} alt="" loading="lazy" />
            <span>{label}</span>
        </button>
    );
}

async function startWithWords(): Promise<void> {
    await addText();
    tab.value = "Shapes";
}

function Recent() {
    const others = recent.value.filter((saved) => isWork(saved) && saved.id !== project.value.id);
    const open = (saved: Saved) => void loadSaved(saved).then((loaded) => startOver(saved.name, loaded), (error: unknown) => refuse(saved.name, error));
    if (!others.length) return null;
    return (
        <>
            <h2>Your earlier work</h2>
            <ul class="cards recent">
                {others.map((saved) => (
                    <li key={saved.id}>
                        <button onClick={() => open(saved)}>
                            <span>{saved.name}</span>
                            <small>{new Date(saved.savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}</small>
                        </button>
                        <IconButton icon={Trash2} label={`Delete ${saved.name}`} removes onClick={() => confirm(`Delete ${saved.name} from this browser?`) && forget(saved.id)} />
                    </li>
                ))}
            </ul>
        </>
    );
}

export function Home() {
    const { name, scene } = project.value;
    const isEmpty = !scene.layers.length;
    return (
        <main class="home">
            <header>
                <span class="brand">
                    <img src="icon.svg" alt="" />
                    motefx
                    <small>studio</small>
                </span>
                {(!isEmpty || canUndo.value) && (
                    <button class="plain" onClick={isEmpty ? undo : () => showsHome.value = false}>
                        <span>{isEmpty ? "Undo" : `Back to ${name}`}</span>
                        {isEmpty ? <Undo2 size={15} /> : <ArrowRight size={15} />}
                    </button>
                )}
            </header>
            <section class="hero">
                <div>
                    <h1>
                        {"Turn your logo into "}
                        <em>a million moving particles</em>
                    </h1>
                    <p>Drop in a logo, a photo or a 3D model. Pick a style. Export a video.</p>
                    <div class="drop">
                        <button class="primary" onClick={() => pickFiles((files) => bring(fromPicker(files)))}>
                            <Upload size={17} />
                            Choose a file
                        </button>
                        <button class="plain" onClick={() => void startWithWords()}>
                            <Type size={17} />
                            Start with words
                        </button>
                        <small>or drop it anywhere: SVG, PNG, JPEG, GLB, FBX, OBJ, STL, a folder, a zip or a saved project</small>
                    </div>
                    <p class="promise">
                        <Lock size={13} />
                        Your files never leave this device.
                    </p>
                </div>
                <img src="gallery/preset-logo.jpg" alt="A logo blowing in as coloured dust" />
            </section>
            <Recent />
            <h2>Start from a style</h2>
            <div class="cards">
                {PRESETS.map((preset) => <Card key={preset.name} picture={`preset-${preset.name}`} label={preset.label} onClick={() => openPreset(preset)} />)}
            </div>
            <h2>Or take a finished scene apart</h2>
            <div class="cards">
                {GALLERY.map((entry) => <Card key={entry.name} picture={entry.name} label={sentence(entry.name)} onClick={() => openGalleryScene(entry)} />)}
            </div>
            <footer><a href="licences.txt">Licences</a></footer>
        </main>
    );
}
