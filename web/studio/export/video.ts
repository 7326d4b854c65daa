// MP4 and WebM, by the browser's own encoders. This file is fetched only for an export.
import {
    AudioBufferSource, type AudioCodec, BufferTarget, getFirstEncodableAudioCodec, getFirstEncodableVideoCodec, Mp4OutputFormat, Output, Quality,
    type VideoCodec, VideoSample, VideoSampleSource, WebMOutputFormat,
} from "mediabunny";
import { failure } from "../../src/error.js";
import type { Size } from "../engine/painter.js";
import { decodeSound, RATE, soundtrack } from "../engine/sound.js";
import type { Asset } from "../model/project.js";
import { frameCount, framesOf, type Job } from "./job.js";
import { COLOR_SPACE, yuvOf } from "./yuv.js";

export type Container = "mp4" | "webm";

export interface Codecs {
    video: VideoCodec | null;
    audio: AudioCodec | null;
}

/** Best first. */
const WANTED: Record<Container, { video: VideoCodec[]; audio: AudioCodec[] }> = {
    mp4: { video: ["avc", "hevc", "vp9", "av1"], audio: ["aac", "opus"] },
    webm: { video: ["vp9", "vp8"], audio: ["opus", "vorbis"] },
};
const SOUND_QUALITY = new Quality({ bitrate: 192000 });
/** Bits a second. The most is what H.264's level 5.1 allows. */
const [LEAST_RATE, MOST_RATE] = [1e6, 200e6];

export async function codecsFor(container: Container, size: Size): Promise<Codecs> {
    const [video, audio] = await Promise.all([
        getFirstEncodableVideoCodec(WANTED[container].video, size),
        getFirstEncodableAudioCodec(WANTED[container].audio, { numberOfChannels: 2, sampleRate: RATE, quality: SOUND_QUALITY }),
    ]);
    return { video, audio };
}

export async function videoOf(job: Job, container: Container): Promise<Blob> {
    const { size, fps, project } = job;
    const codecs = await codecsFor(container, size);
    if (!codecs.video) throw failure("unsupported", "this browser cannot encode such a video; try a smaller size, or PNG frames");
    const keepsAlpha = job.isTransparent && container === "webm";
    const bitrate = Math.round(Math.min(Math.max(job.density * size.width * size.height * fps, LEAST_RATE), MOST_RATE));
    const output = new Output({ format: container === "mp4" ? new Mp4OutputFormat({ fastStart: "in-memory" }) : new WebMOutputFormat(), target: new BufferTarget() });
    const pictures = new VideoSampleSource({ codec: codecs.video, quality: new Quality({ bitrate }), alpha: keepsAlpha ? "keep" : "discard", latencyMode: "quality" });
    output.addVideoTrack(pictures, { frameRate: fps });
    const soundFile = project.assets[String(project.scene.options.audio)] as Asset | undefined;
    const sound = soundFile && codecs.audio && new AudioBufferSource({ codec: codecs.audio, quality: SOUND_QUALITY });
    if (sound) output.addAudioTrack(sound);

    try {
        await output.start();
        if (sound) {
            await sound.add(await soundtrack(await decodeSound(soundFile), job.soundStart, frameCount(job.plan.period, fps) / fps));
            sound.close();
        }
        for await (const [frame, index] of framesOf(job)) {
            const common = { codedWidth: size.width, codedHeight: size.height, timestamp: index / fps, duration: 1 / fps };
            const sample = keepsAlpha ? new VideoSample(frame.data, { ...common, format: "RGBA" }) : new VideoSample(yuvOf(frame), { ...common, format: "I420", colorSpace: COLOR_SPACE });
            await pictures.add(sample).finally(() => sample.close());
        }
        await output.finalize();
    } catch (error) {
        await output.cancel();
        throw error;
    }
    return new Blob([output.target.buffer!], { type: `video/${container}` });
}
