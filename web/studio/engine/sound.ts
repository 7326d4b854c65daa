// The scene's sound: decoded once, played with the preview, and cut to the shot.
import { computed, effect, signal } from "@preact/signals";
import { failure } from "../../src/error.js";
import { tempo, valueAt } from "../model/fields.js";
import { numbersIn } from "../model/options.js";
import type { Asset } from "../model/project.js";
import { plan, project } from "../model/store.js";
import { isRunning, now, seeks } from "./preview.js";

export const RATE = 48000;
/** As in src/cli/soundtrack.c: a cut in the middle of a sound would click. */
const FADE_SECONDS = 0.004;
/** Seconds by which the picture may lag before the sound is started again. */
const MOST_DRIFT = 0.25;

let latest: { id: string; sound: Promise<AudioBuffer> } | undefined;

export function decodeSound({ id, file }: Asset): Promise<AudioBuffer> {
    if (latest?.id === id) return latest.sound;
    const sound = file.arrayBuffer().then((bytes) => new OfflineAudioContext(2, 1, RATE).decodeAudioData(bytes));
    return (latest = { id, sound: sound.catch(() => Promise.reject(failure("format", "this browser finds no sound in it; of a video, the studio takes only the sound"))) }).sound;
}

export const soundAsset = computed<Asset | undefined>(() => project.value.assets[String(project.value.scene.options.audio)]);
export const soundStart = computed(() => numbersIn(valueAt("audio_start"), tempo())[0]);
export const sound = signal<AudioBuffer | undefined>(undefined);
export const isMuted = signal(false);

/** Stereo, and exactly `seconds` long. */
export async function soundtrack(whole: AudioBuffer, start: number, seconds: number): Promise<AudioBuffer> {
    const context = new OfflineAudioContext(2, Math.max(Math.round(seconds * RATE), 1), RATE);
    const fader = new GainNode(context, { gain: start ? 0 : 1 });
    fader.gain.setValueAtTime(start ? 0 : 1, 0).linearRampToValueAtTime(1, FADE_SECONDS);
    if (whole.duration - start > seconds) fader.gain.setValueAtTime(1, Math.max(seconds - FADE_SECONDS, FADE_SECONDS)).linearRampToValueAtTime(0, seconds);
    const source = new AudioBufferSourceNode(context, { buffer: whole });
    source.connect(fader).connect(context.destination);
    source.start(0, start);
    return context.startRendering();
}

export function startSound(): void {
    let context: AudioContext | undefined;
    const period = computed(() => plan.value.period);
    effect(() => {
        const asset = soundAsset.value;
        sound.value = undefined;
        if (asset) decodeSound(asset).then((decoded) => asset === soundAsset.peek() && (sound.value = decoded), () => "the scene plays in silence");
    });
    effect(() => {
        void seeks.value;
        if (!sound.value || !isRunning.value || isMuted.value) return;
        const speaker = context ??= new AudioContext();
        const [from, began] = [now.peek(), speaker.currentTime];
        const source = new AudioBufferSourceNode(speaker, { buffer: sound.value });
        source.connect(speaker.destination);
        source.start(0, soundStart.value + from, Math.max(period.value - from, 0));
        const watch = setInterval(() => Math.abs(from + speaker.currentTime - began - now.peek()) > MOST_DRIFT && seeks.value++, 1000);
        return () => {
            clearInterval(watch);
            source.stop();
        };
    });
    // Browsers allow sound only after the user has done something.
    for (const type of ["pointerup", "keydown"]) addEventListener(type, () => void context?.resume());
}
