// Which functions are split off from motefx.wasm, by "FILE:FUNCTION". The first part that matches takes one.
// A part is fetched on the first call into it, so a mistake here costs only a download. The exception is the
// page's own thread, which cannot wait in the middle of a call: it may use only `motion`, and only to change a scene.
export const PARTS = {
    motion: /^(src\/motion\/(move|bytecode)_simd|src\/prepare\/(derive|heap|retarget)|web\/wasm\/(change|halve))\./,
    cpu: /^(src\/render\/cpu\/|web\/wasm\/cpu\.)/,
    baked: /^(src\/bake\/(?!settings)|web\/wasm\/baked\.)/,
    shapes: /^(src\/sample\/(builtin|points|volume)|src\/read\/(picture|stencil|paper|ink|regions|card|gltf\/pose)\.|src\/script\/script_read\.|web\/wasm\/scene_file\.)/,
    formats: /^(src\/read\/(?!gltf\/|(reader|texture|exif|upright|subject|strays|ground)\.)|web\/wasm\/unpack\.)/,
};
