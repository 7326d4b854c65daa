// PNG: one still, or every frame in a zip.
import { Zip, ZipPassThrough } from "fflate";
import { failure } from "../../src/error.js";
import { pngOf } from "../engine/painter.js";
import { safeName } from "../model/project.js";
import { framesOf, type Job } from "./job.js";

/** A zip's offsets have 32 bits, and its count 16. */
const [LARGEST_ZIP, MOST_ENTRIES] = [4e9, 65535];

export async function stillOf({ painter, time, size, onFrame }: Job): Promise<Blob> {
    const frame = await painter.frame(time, size);
    onFrame(frame, 1, 1);
    return pngOf(frame);
}

export async function sequenceOf(job: Job): Promise<Blob> {
    // As blobs, which the browser may move to disk.
    const parts: Blob[] = [];
    let size = 0;
    const zip = new Zip((_, bytes) => parts.push(new Blob([bytes])));
    for await (const [frame, index] of framesOf(job)) {
        const png = await pngOf(frame);
        if ((size += png.size) > LARGEST_ZIP || index >= MOST_ENTRIES) throw failure("limit", "the frames would not fit in one zip; choose a smaller size or frame rate");
        const entry = new ZipPassThrough(`${safeName(job.project.name)}-${String(index).padStart(4, "0")}.png`);
        zip.add(entry);
        entry.push(new Uint8Array(await png.arrayBuffer()), true);
    }
    zip.end();
    return new Blob(parts, { type: "application/zip" });
}
