import { Download, Ellipsis, FilePlus, FolderOpen, Link, Redo2, Save, Undo2 } from "lucide-preact";
import { saveAs } from "../export/formats.js";
import { linkTo, projectFile } from "../export/project.js";
import { bring } from "../intake/bring.js";
import { fromPicker } from "../intake/dropped.js";
import { refuse, tell } from "../model/notices.js";
import { safeName } from "../model/project.js";
import { showsExport, showsHome } from "../model/selection.js";
import { keeping } from "../model/storage.js";
import { canRedo, canUndo, edit, plan, project, redo, undo } from "../model/store.js";
import { keepView } from "../model/view.js";
import { IconButton, Menu, pickFiles, TextInput } from "./widgets.js";

export async function saveProject(): Promise<void> {
    keepView();
    saveAs(`${safeName(project.value.name)}.motefx`, await projectFile(project.value, plan.value.json));
}

async function copyLink(): Promise<void> {
    try {
        keepView();
        const link = linkTo(project.value, plan.value.json);
        await navigator.clipboard.writeText(link).then(() => tell("The link", "Copied. It holds the whole scene."), () => prompt("Copy this link", link));
    } catch (error) {
        refuse("The link", error);
    }
}

const ACTIONS = [
    { label: "New project", icon: FilePlus, run: () => showsHome.value = true },
    { label: "Open a project…", icon: FolderOpen, run: () => pickFiles((files) => bring(fromPicker(files))) },
    { label: "Save project", icon: Save, run: saveProject },
    { label: "Copy link", icon: Link, run: copyLink },
];

const KEEPING = { saved: "Saved in this browser", saving: "Saving…", failed: "Not saved" };

const Keeping = () => <span class="hint keeping">{KEEPING[keeping.value]}</span>;

export function Header() {
    return (
        <header class="bar">
            <button class="brand" aria-label="First screen" onClick={() => showsHome.value = true}>
                <img src="icon.svg" alt="" />
                <span>motefx</span>
            </button>
            <TextInput class="title" label="Project name" value={project.value.name} onCommit={(name) => name && edit("The name", (draft) => draft.name = name)} />
            <Keeping />
            <IconButton icon={Undo2} label="Undo" disabled={!canUndo.value} onClick={undo} />
            <IconButton icon={Redo2} label="Redo" disabled={!canRedo.value} onClick={redo} />
            <Menu class="icon" label="Project" items={ACTIONS}><Ellipsis size={16} /></Menu>
            <button class="primary" onClick={() => showsExport.value = true}>
                <Download size={15} />
                Export
            </button>
        </header>
    );
}
