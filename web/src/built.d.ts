// Values that web/build/bundle.mjs fills in.

/** Each side module's bytes of data, its slots in the table, and then what it exports. */
declare const SIDE_MODULES: Record<string, [number, number, ...string[]]>;
/** The options that are also attributes, between spaces. */
declare const ATTRIBUTE_OPTIONS: string;
declare const WORKER_SOURCE: string;
/** Whether this is the script of an exported page, which has one baked scene and no files. */
declare const BAKED_ONLY: boolean;
/** In an exported page: its one module, gzipped and in base 64. */
declare const PACKED_MODULE: string;

declare module "draco3d/draco_decoder_nodejs.js" {
    export default function start(options: { wasmBinary: ArrayBuffer }): Promise<unknown>;
}
