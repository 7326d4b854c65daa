// Values that web/build/bundle.mjs fills in.

/** The options that are also attributes, between spaces. */
declare const ATTRIBUTE_OPTIONS: string;
/** src/render/gpu/variants.c makes shaders from these. */
declare const GLSL_BUNDLES: string;
declare const WGSL_BUNDLES: string;
declare const WORKER_SOURCE: string;
/** In an exported page: its one module, deflated and in base 64. */
declare const PACKED_MODULE: string;

declare module "draco3d/draco_decoder_nodejs.js" {
    export default function start(options: { wasmBinary: ArrayBuffer }): Promise<unknown>;
}
