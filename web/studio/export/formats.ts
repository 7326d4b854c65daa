// What can be exported.
import type { Job } from "./job.js";
import { sequenceOf, stillOf } from "./pictures.js";
import { bakedOf, embedOf, pageOf } from "./web.js";

export interface Format {
    label: string;
    note: string;
    ending: string;
    kind: "video" | "frames" | "still" | "web";
    container?: "mp4" | "webm";
    make: (job: Job) => Promise<Blob>;
}

const video = (container: "mp4" | "webm") =>
    ({ ending: `.${container}`, kind: "video", container, make: async (job: Job) => (await import("./video.js")).videoOf(job, container) } as const);

export const FORMATS: Format[] = [
    { label: "MP4 video", note: "For sharing anywhere", ...video("mp4") },
    { label: "WebM video", note: "Keeps transparency", ...video("webm") },
    { label: "PNG still", note: "The frame at the playhead", ending: ".png", kind: "still", make: stillOf },
    { label: "PNG frames", note: "For a video editor", ending: "-frames.zip", kind: "frames", make: sequenceOf },
    { label: "Web page", note: "One file that plays offline", ending: ".html", kind: "web", make: pageOf },
    { label: "Embed", note: "A folder for your own site", ending: "-embed.zip", kind: "web", make: embedOf },
    { label: "Baked scene", note: "A .mote, for developers", ending: ".mote", kind: "web", make: bakedOf },
];

/** Long enough for the browser to have begun reading it. */
const KEPT_MS = 60000;

export function saveAs(name: string, content: Blob): void {
    const href = URL.createObjectURL(content);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
