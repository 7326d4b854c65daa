// Which functions are split off from motefx.wasm: those whose "FILE:FUNCTION" starts with one of a part's patterns.
// The first part that matches takes it.
// A part is fetched on the first call into it, so a mistake here costs only a download. The exception is the
// page's own thread, which cannot wait in the middle of a call: it may use only `motion`, `riding` and its renderer's, which it links first.
const startingWith = (...patterns) => new RegExp(`^(${patterns.join("|")})`);

export const PARTS = {
    riding: startingWith(
        "src/rig/(ride|skin|live)\\.", "src/rig/rig\\.c:mote_(affine|blend)", "src/(moment/(riding|shedding|film)|read/film|prepare/live)\\.", "web/wasm/live",
        "src/moment/clock\\.c:mote_time_since", "src/prepare/shedding\\.c:(?!mote_prepare_shedding)",
        "src/render/gpu/rides", "src/bake/(ride|film)\\.", "src/motion/move_simd\\.c:(read_batch_.*|loop_(.*rid(e|ing).*|find_.*_frame|(fade_)?shed|catch_up|film_.*|turn_.*normal)$)",
    ),
    rigs: startingWith("src/rig/", "src/read/gltf/rigging", "src/sample/(riders|builtin_gait\\.c:(?!mote_list))"),
    motion: startingWith(
        "src/motion/(move|bytecode)_simd", "src/prepare/(derive|heap|retarget)\\.", "src/prepare/paths\\.c:measure_path", "src/frame/evaluate", "src/moment/layout", "src/sound/envelope",
        "src/pose/letters", "src/pose/order_map\\.c:mote_order_map_finish",
        "src/render/gpu/models", "src/render/gl/triangles\\.c:(?!mote_gl_drop_samples)", "web/wasm/(change|recount)\\.",
    ),
    webgl: startingWith("src/render/(gl|points)/", "web/wasm/webgl\\."),
    webgpu: startingWith("src/render/compute/", "web/wasm/webgpu\\."),
    source: startingWith("src/render/cpu/(models|raster_simd|fragments_simd)\\."),
    cpu: startingWith("src/render/cpu/", "web/wasm/cpu\\."),
    baked: startingWith("src/bake/(?!settings)", "web/wasm/baked\\."),
    shapes: startingWith(
        "src/sample/(builtin|points|volume|thin|model|materials)", "src/base/model\\.c:(?!mote_model_size)", "src/sound/spectrum", "src/pose/order_map",
        "src/read/(picture|stencil|paper|ink|regions|card|gltf/pose)\\.", "src/script/script_read", "web/wasm/scene_file",
    ),
    formats: startingWith("src/read/(?!gltf/|(reader|texture|exif|upright|subject|strays|ground)\\.)", "web/wasm/unpack"),
};
