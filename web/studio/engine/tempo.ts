// Finds a sound's tempo: the spacing of beats at which its attacks line up best.

const STEPS_A_SECOND = 200;
const LONGEST_HEARD = 30;
const [SLOWEST, FASTEST] = [70, 160];
/** How much stronger than the mean the attacks on the beats must be. */
const LEAST_CONTRAST = 3;

function attacksOf(sound: AudioBuffer): Float32Array {
    const samples = sound.getChannelData(0);
    const size = Math.round(sound.sampleRate / STEPS_A_SECOND);
    const levels = Float32Array.from({ length: Math.min(Math.floor(samples.length / size), LONGEST_HEARD * STEPS_A_SECOND) }, (_, step) =>
        Math.sqrt(samples.subarray(step * size, (step + 1) * size).reduce((sum, sample) => sum + sample * sample, 0)));
    // Against the loudest of the last few steps, since a low note's level wavers within its own wave.
    return levels.map((level, i) => Math.max(level - Math.max(0, ...levels.subarray(Math.max(i - 5, 0), i)), 0));
}

/** `first` is the time of the first beat. Undefined where there is no steady beat. */
export function findTempo(sound: AudioBuffer): { bpm: number; first: number } | undefined {
    const attacks = attacksOf(sound);
    const widened = attacks.map((attack, i) => attack + ((attacks[i - 1] ?? 0) + (attacks[i + 1] ?? 0)) / 2);
    let best = { bpm: 0, first: 0, strength: LEAST_CONTRAST * widened.reduce((sum, attack) => sum + attack, 0) / widened.length };
    for (let bpm = SLOWEST; bpm <= FASTEST; bpm++) {
        const beat = 60 * STEPS_A_SECOND / bpm;
        for (let first = 0; first < beat && 4 * beat < widened.length; first++) {
            // Roots, so that one loud hit does not outweigh many steady ones.
            let [sum, beats] = [0, 0];
            for (let at = first; at < widened.length - 1; at += beat, beats++) sum += Math.sqrt(widened[Math.round(at)]);
            const strength = (sum / beats) ** 2;
            if (strength > best.strength) best = { bpm, first: first / STEPS_A_SECOND, strength };
        }
    }
    return best.bpm ? best : undefined;
}
