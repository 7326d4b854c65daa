import { useSignal, useSignalEffect } from "@preact/signals";
import { Check, Download, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isPlaying } from "../engine/preview.js";
import { soundAsset } from "../engine/sound.js";
import { FORMATS, saveAs } from "../export/formats.js";
import { frameCount, sizeOf } from "../export/job.js";
import { cancelExport, DENSITIES, progress, runExport, type Settings, settings, SIDES } from "../export/run.js";
import type { Codecs } from "../export/video.js";
import { embedCode } from "../export/web.js";
import { valueAt } from "../model/fields.js";
import { showsExport } from "../model/selection.js";
import { plan, project } from "../model/store.js";
import { keepView } from "../model/view.js";
import { IconButton, Segments } from "./widgets.js";

const RATES = [24, 25, 30, 50, 60];
const CODEC_NAMES: Partial<Record<string, string>> = { avc: "H.264", hevc: "H.265", opus: "Opus", vorbis: "Vorbis" };

const codecName = (codec: string) => CODEC_NAMES[codec] ?? codec.toUpperCase();
const currentSize = () => sizeOf(project.value.frame, SIDES[settings.value.side]);
const change = (changes: Partial<Settings>) => settings.value = { ...settings.value, ...changes };

/** What the user should know of this browser's encoders. */
function remarksOn({ video, audio }: Codecs): string[] {
    const isMp4 = settings.value.format.container === "mp4";
    if (!video) return ["This browser cannot encode this video. Try a smaller size, the other kind of video, or PNG frames."];
    return [
        isMp4 && video !== "avc" && `This browser has no H.264 encoder for this size, so the video is ${codecName(video)}, which some players lack.`,
        soundAsset.value && !audio && "This browser has no encoder for sound, so the video is silent.",
        soundAsset.value && isMp4 && audio === "opus" && "This browser has no AAC encoder, so the sound is Opus, which some players lack.",
        isMp4 && valueAt("background") === "transparent" && "MP4 has no transparency, so the background is black. WebM keeps it.",
    ].filter((remark) => typeof remark === "string");
}

function Choices({ start }: { start: () => void }) {
    const { format, side, fps, quality } = settings.value;
    const { width, height } = currentSize();
    const { period } = plan.value;
    const codecs = useSignal<Codecs>();
    useSignalEffect(() => {
        const [asked, size] = [settings.value, currentSize()];
        const { container } = asked.format;
        codecs.value = undefined;
        if (container) void import("../export/video.js").then(({ codecsFor }) => codecsFor(container, size)).then((found) => asked === settings.peek() && (codecs.value = found));
    });
    const moves = format.kind === "video" || format.kind === "frames";
    const summary = [format.kind !== "web" && `${width} × ${height}`, moves && `${Number(period.toFixed(2))} s`, moves && `${frameCount(period, fps)} frames`, codecs.value?.video && codecName(codecs.value.video)];
    const rows = [
        format.kind !== "web" && <Segments label="Size" choices={Object.keys(SIDES) as Settings["side"][]} value={side} onChange={(value) => change({ side: value })} />,
        moves && <Segments label="Frame rate" choices={RATES} value={fps} onChange={(value) => change({ fps: value })} />,
        format.kind === "video" && <Segments label="Quality" choices={Object.keys(DENSITIES) as Settings["quality"][]} value={quality} onChange={(value) => change({ quality: value })} />,
    ];
    return (
        <>
            <div class="formats">
                {FORMATS.map((offered) => (
                    <button key={offered.label} aria-pressed={offered === format} onClick={() => change({ format: offered })}>
                        {offered.label}
                        <small>{offered.note}</small>
                    </button>
                ))}
            </div>
            {["Size", "Frame rate", "Quality"].map((label, i) => rows[i] && (
                <div key={label} class="control">
                    <span class="label">{label}</span>
                    {rows[i]}
                </div>
            ))}
            {format.label === "Embed" && <pre aria-label="Embed code">{embedCode(project.value)}</pre>}
            {codecs.value && remarksOn(codecs.value).map((remark) => <p key={remark} class="remark">{remark}</p>)}
            {progress.value?.stage === "failed" && <p class="remark mistake" role="alert">{progress.value.cause}</p>}
            <footer>
                <span>{summary.filter(Boolean).join(" · ")}</span>
                <button class="primary" autofocus disabled={codecs.value && !codecs.value.video} onClick={start}>
                    <Download size={15} />
                    {`Export ${format.label.replace(/^[A-Z][a-z]+\b/, (word) => word.toLowerCase())}`}
                </button>
            </footer>
        </>
    );
}

const sizeWord = (bytes: number) => bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
const timeWord = (seconds: number) => seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;

function Outcome({ close }: { close: () => void }) {
    const state = progress.value;
    if (state?.stage === "saved") {
        return (
            <footer>
                <span role="status" class="saved">
                    <Check size={16} />
                    {`Saved ${state.name}, ${sizeWord(state.file.size)}`}
                </span>
                <button class="plain" onClick={() => saveAs(state.name, state.file)}>Save again</button>
                <button class="primary" ref={(button) => button?.focus()} onClick={close}>Done</button>
            </footer>
        );
    }
    if (state?.stage !== "working") return null;
    const { done, total, secondsLeft } = state;
    return (
        <>
            <progress aria-label="Export" {...total && { value: done, max: total }} />
            <footer>
                <span>{!total ? "Making particles…" : `Frame ${done} of ${total}${secondsLeft ? ` · ${timeWord(secondsLeft)} left` : ""}`}</span>
                <button class="plain" onClick={cancelExport}>Cancel</button>
            </footer>
        </>
    );
}

export function ExportDialog() {
    const dialog = useRef<HTMLDialogElement>(null);
    const canvas = useRef<HTMLCanvasElement>(null);
    const stage = progress.value?.stage;
    const isChoosing = !stage || stage === "failed";
    const close = () => dialog.current!.close();

    // What is exported is what was on the stage, and the preview leaves the processor to it.
    useLayoutEffect(() => {
        const wasPlaying = isPlaying.value;
        isPlaying.value = false;
        keepView();
        dialog.current!.showModal();
        return () => {
            cancelExport();
            isPlaying.value = wasPlaying;
        };
    }, []);

    function show(frame: ImageData): void {
        if (canvas.current) Object.assign(canvas.current, { width: frame.width, height: frame.height }).getContext("2d")!.putImageData(frame, 0, 0);
    }

    return (
        <dialog ref={dialog} class="export" aria-label="Export" onClose={() => showsExport.value = false}>
            <h2>
                Export
                <IconButton icon={X} label="Close" onClick={close} />
            </h2>
            {isChoosing ? <Choices start={() => void runExport(show)} /> : settings.value.format.kind !== "web" && <canvas ref={canvas} {...currentSize()} />}
            <Outcome close={close} />
        </dialog>
    );
}
