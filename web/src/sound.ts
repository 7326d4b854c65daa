/** As web/wasm/open.c expects it. */
const RATE = 48000;

/** To one list of floats for each channel. Workers have no decoder for sound, so they ask the page. */
export async function decodeSound(file: ArrayBuffer): Promise<ArrayBuffer[]> {
    const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(file);
    return Array.from({ length: sound.numberOfChannels }, (_, i) => sound.getChannelData(i).slice().buffer);
}
