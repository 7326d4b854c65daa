import type { MoteError } from "./error.js";
import type { Effect, SceneOptions, StepOptions } from "./generated/options.js";

export type { Effect, MoteError, SceneOptions, StepOptions };

export interface Picture {
    width: number;
    height: number;
    /** sRGB with straight alpha, top row first, as in ImageData. */
    data: Uint8Array | Uint8ClampedArray;
}

/** A run of triangles with one material. Colours here are linear. */
export interface MeshPart {
    triangleCount: number;
    color?: [red: number, green: number, blue: number, alpha: number];
    emissive?: [red: number, green: number, blue: number];
    texture?: Picture;
    emissiveTexture?: Picture;
    /** Each way: 0 repeats, 1 clamps, 2 mirrors. */
    wrap?: [u: number, v: number];
    alphaCutoff?: number;
}

/** Points, or with `indices` triangles. */
export interface Mesh {
    /** x, y, z for each vertex. */
    positions: ArrayLike<number>;
    normals?: ArrayLike<number>;
    /** u, v for each vertex; (0, 0) is a texture's top left. */
    uvs?: ArrayLike<number>;
    /** `uvs` serve if these are absent. */
    emissiveUvs?: ArrayLike<number>;
    /** sRGB and alpha, 0 to 255, four for each vertex. */
    colors?: ArrayLike<number>;
    indices?: ArrayLike<number>;
    parts?: MeshPart[];
    /** @internal For a mesh that three.js moves: as in mote_mesh. */
    motion?: { id: number; jointCount: number; joints: ArrayLike<number>; weights: ArrayLike<number>; deformedCount: number };
}

/** Those that can change colour their particles for as long as they play. */
export type PictureSource = HTMLVideoElement | MediaStream | HTMLCanvasElement | OffscreenCanvas | ImageBitmap | HTMLImageElement | ImageData;

/** An address, text:WORDS or shape:NAME; a file or its bytes; a picture or a video; a mesh; or x, y, z for each point. */
export type Shape = string | URL | Blob | ArrayBuffer | PictureSource | Mesh | Float32Array | Float64Array | number[];

export type Options<S = Shape> = SceneOptions & {
    shapes?: S[];
    /** A scene file or a baked .mote: its address, the file, or the parsed JSON. */
    src?: string | URL | Blob | ArrayBuffer | Record<string, unknown>;
    /** Files that the others refer to by name, such as a model's textures. */
    files?: File[];
};

export type MoveOptions = StepOptions & {
    /** Which body moves: the first for morphTo, and otherwise all of them. */
    body?: number;
};

export type State = "empty" | "loading" | "ready" | "error";

export interface MoteEvents {
    /** More of a scene's files have come: `loaded` bytes, of `total` if `lengthComputable`. */
    progress: ProgressEvent;
    /** A scene is prepared, and is drawn from now on. */
    ready: Event;
    /** A move asked for by morphTo, crumble, rebuild or run has begun. */
    start: Event;
    /** That move has ended. */
    arrive: Event;
    /** A scene with `loop` false has reached its last frame. */
    ended: Event;
    play: Event;
    pause: Event;
    /** The device was slow, and `count` was halved. */
    reduce: Event;
    /** The device had time to spare, and `count` was doubled. */
    increase: Event;
    error: Omit<ErrorEvent, "error"> & { error: MoteError };
}
