// Values that web/build/bundle.mjs fills in.

/** The options that are also attributes, between spaces. */
declare const ATTRIBUTE_OPTIONS: string;
declare const WORKER_SOURCE: string;
/** In an exported page: its one module, deflated and in base 64. */
declare const PACKED_MODULE: string;

declare module "draco3d/draco_decoder_nodejs.js" {
    export default function start(options: { wasmBinary: ArrayBuffer }): Promise<unknown>;
}
