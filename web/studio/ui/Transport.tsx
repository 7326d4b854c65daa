// Under the picture: playing, the time and the frame's shape.
import { Pause, Play, SkipBack, Volume2, VolumeX } from "lucide-preact";
import { isPlaying, now, seek } from "../engine/preview.js";
import { isMuted, soundAsset } from "../engine/sound.js";
import { type Frame, FRAMES } from "../model/project.js";
import { edit, plan, project } from "../model/store.js";
import { IconButton, Segments } from "./widgets.js";

function Clock() {
    return (
        <span class="clock">
            <b>{now.value.toFixed(2)}</b>
            {` / ${plan.value.period.toFixed(2)} s`}
        </span>
    );
}

const frameWord = (frame: Frame) => (
    <>
        <i class="outline" style={{ "--aspect": FRAMES[frame] }} />
        {frame}
    </>
);

export function Transport() {
    const choose = (frame: Frame) => edit("The frame", (draft) => draft.frame = frame);
    return (
        <div class="transport">
            <IconButton icon={SkipBack} label="To the start" onClick={() => seek(0)} />
            <IconButton class="play" icon={isPlaying.value ? Pause : Play} label={isPlaying.value ? "Pause" : "Play"} onClick={() => isPlaying.value = !isPlaying.value} />
            <Clock />
            {soundAsset.value && <IconButton icon={isMuted.value ? VolumeX : Volume2} label={isMuted.value ? "Unmute" : "Mute"} onClick={() => isMuted.value = !isMuted.value} />}
            <Segments label="Frame" choices={Object.keys(FRAMES) as Frame[]} value={project.value.frame} onChange={choose} wordFor={frameWord} />
        </div>
    );
}
