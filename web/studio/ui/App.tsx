import { useSignal } from "@preact/signals";
import { CircleAlert, Info, LoaderCircle, X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { bring, isReading } from "../intake/bring.js";
import { fromPicker, fromTransfer } from "../intake/dropped.js";
import { dismiss, notices } from "../model/notices.js";
import { editedEffect, showsExport, showsHome, tab } from "../model/selection.js";
import { project } from "../model/store.js";
import { EffectEditor } from "./EffectEditor.js";
import { ExportDialog } from "./ExportDialog.js";
import { Header } from "./Header.js";
import { Home } from "./Home.js";
import { Inspector, Tabs } from "./Inspector.js";
import { Shapes } from "./Shapes.js";
import { Stage } from "./Stage.js";
import { Timeline } from "./Timeline.js";
import { Transport } from "./Transport.js";
import { IconButton } from "./widgets.js";

function Notices() {
    return (
        <div class="notices">
            {isReading.value && (
                <div class="notice" role="status">
                    <LoaderCircle class="spinning" size={16} />
                    <p>Reading your files…</p>
                </div>
            )}
            {notices.value.map(({ subject, text, isError }) => (
                <div key={subject} class="notice" role={isError ? "alert" : "status"}>
                    {isError ? <CircleAlert size={16} /> : <Info size={16} />}
                    <p>
                        <strong>{subject}</strong>
                        {text}
                    </p>
                    <IconButton icon={X} label="Dismiss" removes onClick={() => dismiss(subject)} />
                </div>
            ))}
        </div>
    );
}

/** The whole window takes files, dropped or pasted. */
function DropZone() {
    const isOver = useSignal(false);
    useEffect(() => {
        const hasFiles = ({ dataTransfer }: DragEvent) => !!dataTransfer?.types.includes("Files");
        addEventListener("dragover", (event) => (isOver.value = hasFiles(event)) && event.preventDefault());
        addEventListener("dragleave", ({ relatedTarget }) => isOver.value &&= !!relatedTarget);
        addEventListener("drop", (event) => {
            isOver.value = false;
            if (!hasFiles(event)) return;
            event.preventDefault();
            void bring(fromTransfer(event.dataTransfer!));
        });
        addEventListener("paste", ({ clipboardData }) => clipboardData?.files.length && void bring(fromPicker(clipboardData.files)));
    }, []);
    return isOver.value ? <div class="dropping"><p>Drop it anywhere</p></div> : null;
}

export function App() {
    const { scene, assets } = project.value;
    const effect = editedEffect.value;
    const isHome = showsHome.value || !scene.layers.length;
    return (
        <>
            {isHome
                ? <Home />
                : (
                        <main class="workspace" data-tab={tab.value}>
                            <Header />
                            {effect && effect in assets ? <EffectEditor key={effect} name={effect} /> : <Shapes />}
                            <Stage />
                            <Transport />
                            <Tabs />
                            <Inspector />
                            <Timeline />
                            {showsExport.value && <ExportDialog />}
                        </main>
                    )}
            <Notices />
            <DropZone />
        </>
    );
}
