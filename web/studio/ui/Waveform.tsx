import { computed } from "@preact/signals";
import { sound, soundStart } from "../engine/sound.js";
import { span } from "./time-scale.js";

const BARS = 480;
/** Enough samples of a bar to find about its peak. */
const MOST_LOOKED_AT = 400;

const outline = computed(() => {
    if (!sound.value) return "";
    const samples = sound.value.getChannelData(0);
    const { sampleRate } = sound.value;
    const size = span.value * sampleRate / BARS;
    const peaks = Array.from({ length: BARS }, (_, bar) => {
        const first = soundStart.value * sampleRate + bar * size;
        let peak = 0;
        for (let at = first; at < Math.min(first + size, samples.length); at += Math.max(size / MOST_LOOKED_AT, 1)) peak = Math.max(peak, Math.abs(samples[Math.floor(at)]));
        return peak;
    });
    const loudest = Math.max(...peaks, 0.01);
    return peaks.map((peak, bar) => `M${bar} ${(-peak / loudest).toFixed(2)}h0.7V${(peak / loudest).toFixed(2)}h-0.7z`).join("");
});

export const Waveform = () => <svg viewBox={`0 -1.15 ${BARS} 2.3`} preserveAspectRatio="none" role="img" aria-label="Waveform"><path d={outline.value} /></svg>;
